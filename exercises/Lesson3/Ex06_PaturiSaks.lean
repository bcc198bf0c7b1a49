import Proofs.Cube.PaturiSaks

/-!
# The theorem of Paturi and Saks

The last two exercises contradict each other unless the degree is at least `n`. Their names in the library are

    alternatingSum_eq_zero : DegreeLE f k → k < n → alternatingSum f = 0
    alternatingSum_neg : 0 < n → SignRepresents f parity → alternatingSum f < 0

A layer is a quotient, not a polynomial. But a quotient has the sign of the *product*, whose degree we know:

    div_pos_iff_mul_pos : b ≠ 0 → (0 < a / b ↔ 0 < a * b)

`rw` can rewrite with an `↔` as it does with an equation.

* `by_cases h : P` gives two goals: one with `h : P`, and one with `h : ¬P`.
-/

namespace Course
open Proofs

variable {K : Type} [OrderedField K] {n j k : Nat} {f g : Cube n → K}

/-! **Your turn.** -/

theorem polynomial_bound (hf : DegreeLE f k) (h : SignRepresents f parity) : n ≤ k := by
  -- solution
  by_cases low : k < n
  · have zero := alternatingSum_eq_zero hf low
    have negative := alternatingSum_neg (by omega) h
    grind
  · omega
  -- end

theorem quotient_bound (hf : DegreeLE f j) (hg : DegreeLE g k) (defined : ∀ x, g x ≠ 0)
    (h : SignRepresents (fun x => f x / g x) parity) : n ≤ j + k := by
  -- solution
  apply polynomial_bound (DegreeVia.mul hf hg)
  intro x
  rw [← div_pos_iff_mul_pos (defined x)]
  exact h x
  -- end

end Course

/- exercise
teaches = ["by_cases"]
forbidden = ["Proofs.le_degree_of_signRepresents_parity"]
hints = [
  "Split with `by_cases low : k < n`. If it holds, the sum is both zero and negative. If not, `omega`.",
  "For the quotient, use your first theorem on the product: `apply polynomial_bound (DegreeVia.mul hf hg)`.",
  "After `intro x`, `rw [← div_pos_iff_mul_pos (defined x)]` turns the goal into `h x`.",
]
-/
