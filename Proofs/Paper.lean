import Proofs.Attention.Theorem1

/-!
# The paper's results

Daniel Hsu, *Lower bounds for one-layer transformers that compute parity*, arXiv 2605.12171.

This file restates each result and pins the axioms that it rests on. To referee the library, read this
file and the definitions that it names; the kernel checks the rest.

| The paper | Here | File |
| --- | --- | --- |
| `ℝ`, `exp` | any `ExpField K` | `Numbers/Exp.lean` |
| Definition 1 | `Head`, `Head.eval` | `Attention/Basic.lean` |
| Definition 2 | `Poly`, `RationalFn` | `Polynomial/Basic.lean` |
| Definition 3 | `headSum`, `layer`, `RationalFn.DefinedOn` | `Attention/Basic.lean` |
| Definitions 4 and 5 | `SignRepresents`, `Represents` | `Cube/Basic.lean` |
-/

namespace Paper

open Proofs

variable {K : Type} [ExpField K] {n h d p : Nat}

/-! ## Section 3: rational post-processing -/

/-- **Lemma 1.** Each coordinate of a head is `N / D` on the cube, for polynomials of degree at most 2
with `D > 0`. The paper takes `n ≥ 1` for granted: with no position, `D` is an empty sum. -/
theorem lemma1 (hn : 0 < n) (A : Head K n d) (k : Fin d) :
    ∃ N D : Poly K n, N.degree ≤ 2 ∧ D.degree ≤ 2 ∧
      ∀ x : Cube n, 0 < D.eval x.point ∧ A.eval x k = N.eval x.point / D.eval x.point :=
  A.toWeighted.exists_quadratics hn A.toWeighted_positive k

/-- **Lemma 2.** A layer with `h` heads, post-processed by a rational function of degree at most `p`, is
a rational function of degree at most `2hp` on the cube. `defined` is the requirement of Definition 3,
and `n ≥ 1` is as in Lemma 1. -/
theorem lemma2 (hn : 0 < n) (A : Fin h → Head K n d) (u : RationalFn K d) (degree : u.degree ≤ p)
    (defined : u.DefinedOn (headSum A)) :
    ∃ R : RationalFn K n, R.degree ≤ 2 * h * p ∧ R.DefinedOn Cube.point ∧
      ∀ x : Cube n, layer A u.eval x = R.eval x.point := by
  simpa only [Attention.eval_ofHeads, layer] using
    Attention.exists_rationalFn hn (Attention.ofHeads_positive A) (Attention.tame_ofHeads A) degree
      (by rwa [Attention.eval_ofHeads])

/-- **Paturi and Saks**, Corollary 1. A rational function `P / Q` that sign-represents parity has
`deg P + deg Q ≥ n`. The paper cites this; here it is proved, over any ordered field. -/
theorem paturi_saks {K : Type} [OrderedField K] (R : RationalFn K n) (defined : R.DefinedOn Cube.point)
    (represents : SignRepresents (fun x : Cube n => R.eval x.point) parity) :
    n ≤ R.num.degree + R.den.degree :=
  le_degree_add_degree_of_signRepresents_parity R defined represents

/-- **Theorem 1.** If a layer with `h` heads, post-processed by a rational function of degree at most
`p`, sign-represents parity on `n` bits, then `hp ≥ n / 4`. The inequality is multiplied by 4, because
division of natural numbers rounds down. -/
theorem theorem1 (A : Fin h → Head K n d) (u : RationalFn K d) (degree : u.degree ≤ p)
    (defined : u.DefinedOn (headSum A)) (represents : SignRepresents (layer A u.eval) parity) :
    n ≤ 4 * (h * p) :=
  Attention.le_four_mul_of_parity (Attention.ofHeads_positive A) (Attention.tame_ofHeads A) degree
    (by rwa [Attention.eval_ofHeads]) (by rwa [Attention.eval_ofHeads])

/-! ## The axioms -/

/-- info: 'Paper.lemma1' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma1

/-- info: 'Paper.lemma2' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms lemma2

/-- info: 'Paper.paturi_saks' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms paturi_saks

/-- info: 'Paper.theorem1' depends on axioms: [propext, Classical.choice, Quot.sound] -/
#guard_msgs in #print axioms theorem1

end Paper
