import Proofs.Certificate.Identities.Multilinear
import Proofs.Cube.Degree

/-!
# What a certificate of `verify` says

`Identities layer claim` says that the polynomials of `claim`, which are those that `pybridge explain`
shows, are the `Nₖ` and `D` of Lemma 1 and the `S`, `Mₖ`, `P̃` and `Q̃` of Lemma 2 for this very layer. It
has no hypothesis. This file is part of what a reader of a certificate must trust.
-/

namespace Proofs

/-! ## The claimed polynomials -/

/-- The `D` and the `Nₖ` of one head. -/
inductive HeadClaim where
  /-- The paper's sums: `Nₖ = ∑ᵢ ∑ₐ ∑_b coefficient · exp score · [xₙ = a] · [xᵢ = b]`, and `D` likewise
  with coefficients 1. -/
  | exponential (scores : List (Pair (Pair Frac))) (coefficients : List (Pair Vec))
  /-- With rational weights, multiplied out. -/
  | expanded (D : Multilinear) (N : List Multilinear)

/-- `S` and the `Mₖ`. -/
inductive SumClaim where
  /-- `S = ∏ⱼ Dⱼ` and `Mₖ = Rₖ(xₙ) S + ∑ⱼ Nⱼₖ ∏_{ℓ ≠ j} D_ℓ`. -/
  | factored (residual : Pair Vec)
  /-- Multiplied out. -/
  | expanded (S : Multilinear) (M : List Multilinear)

/-- `P̃` and `Q̃`, for post-processing of degree `p`. -/
inductive PostClaim where
  /-- A ReLU network has none: its identities end at the head sum. -/
  | none
  /-- Polynomials in `S` (variable 0) and the `Mₖ` (variables 1 to `d`). -/
  | factored (p : Nat) (P Q : Formula)
  /-- Multiplied out. -/
  | expanded (p : Nat) (P Q : Multilinear)

/-- All the polynomials of Lemmas 1 and 2 for one layer. -/
structure Claim where
  heads : List HeadClaim
  sum : SumClaim
  post : PostClaim

/-! ## Their values on the cube -/

variable {K : Type} [OrderedField K] [Exp K] {n : Nat}

/-- The polynomial `t` or `1 - t`, which is 1 if the bit `t` is `a`, and 0 if not. -/
def indicator (a : Bool) (t : K) : K := if a then t else 1 - t

/-- `∑ᵢ ∑ₐ ∑_b coefficient i b · exp (score i a b) · [xₙ = a] · [xᵢ = b]`. -/
def exponentialSum (scores : List (Pair (Pair Frac))) (coefficient : Nat → Bool → K) (x : Cube n) : K :=
  ∑ i : Fin n,
    let term (a b : Bool) : K :=
      coefficient i b * exp (numberAt scores i a b).val * indicator a (bit x.last) * indicator b (bit (x i))
    term false false + term false true + term true false + term true true

namespace Claim

variable (K) (c : Claim)

/-- The claim about head `j`. -/
def head (j : Nat) : HeadClaim := c.heads.getD j (.expanded .zero [])

/-- The claimed `D` of head `j`. -/
def D (j : Nat) (x : Cube n) : K :=
  match c.head j with
  | .exponential scores _ => exponentialSum scores (fun _ _ => 1) x
  | .expanded D _ => D.eval x

/-- The claimed `Nₖ` of head `j`. -/
def N (j k : Nat) (x : Cube n) : K :=
  match c.head j with
  | .exponential scores coefficients => exponentialSum scores (fun i b => entry (vectorAt coefficients i b) k) x
  | .expanded _ N => (N.getD k .zero).eval x

/-- The claimed `S`, for `h` heads. -/
def S (h : Nat) (x : Cube n) : K :=
  match c.sum with
  | .factored _ => ∏ j : Fin h, c.D K j x
  | .expanded S _ => S.eval x

/-- The claimed `Mₖ`, for `h` heads. -/
def M (h k : Nat) (x : Cube n) : K :=
  match c.sum with
  | .factored residual => entry (residual.get x.last) k * c.S K h x +
      ∑ j : Fin h, c.N K j k x * prodExcept (fun l : Fin h => c.D K l x) j
  | .expanded _ M => (M.getD k .zero).eval x

/-- The variables of a factored `P̃`: first `S`, then the `d` polynomials `Mₖ`. -/
def variables (h d : Nat) (x : Cube n) : Nat → K
  | 0 => c.S K h x
  | k + 1 => padded (fun k : Fin d => c.M K h k x) k

/-- The claimed `p`, `P̃` and `Q̃`, if there are any. -/
def quotient (h d : Nat) : Option (Nat × (Cube n → K) × (Cube n → K)) :=
  match c.post with
  | .none => .none
  | .factored p P Q => some (p, fun x => P.eval (c.variables K h d x), fun x => Q.eval (c.variables K h d x))
  | .expanded p P Q => some (p, P.eval, Q.eval)

end Claim

/-! ## The statement -/

/-- Lemma 1 for the head `A`, with the given `D` and `Nₖ`. -/
structure HeadIdentities {d : Nat} (A : WeightedHead K n d) (D : Cube n → K) (N : Fin d → Cube n → K) :
    Prop where
  D_eq : D = A.denominator
  N_eq : ∀ k, N k = A.numerator k
  D_pos : ∀ x, 0 < D x
  head_eq : ∀ x k, A.eval x k = N k x / D x
  degree : DegreeLE D 2 ∧ ∀ k, DegreeLE (N k) 2

/-- The first half of Lemma 2, with the given `S` and `Mₖ`: the head sum is `Mₖ / S`. -/
structure SumIdentities {h d : Nat} (L : Attention K n h d) (S : Cube n → K) (M : Fin d → Cube n → K) :
    Prop where
  S_eq : ∀ x, S x = ∏ j, (L.head j).denominator x
  S_pos : ∀ x, 0 < S x
  headSum_eq : ∀ x k, L.eval x k = M k x / S x
  degree : DegreeLE S (h + 1) ∧ ∀ k, DegreeLE (M k) (h + 1)

/-- The second half of Lemma 2, for the layer `L` with post-processing `P / Q`. The quotient is claimed
only where `Q` is not zero, and there `Q̃` is not zero either, so nothing rests on `x / 0 = 0`. -/
structure PostIdentities (L : LayerData) (P Q : Formula) (S : Cube L.n → K) (p : Nat)
    (tildeP tildeQ : Cube L.n → K) : Prop where
  P_eq : ∀ x, tildeP x = S x ^ p * P.eval (L.headSum K x)
  Q_eq : ∀ x, tildeQ x = S x ^ p * Q.eval (L.headSum K x)
  output_eq : ∀ x, Q.eval (L.headSum K x) ≠ 0 → tildeQ x ≠ 0 ∧ L.output K x = tildeP x / tildeQ x
  /-- The paper's bound `2hp`, and the sharper `hp + 1`. -/
  degree : ∀ k ∈ [2 * L.heads.length * p, L.heads.length * p + 1], DegreeLE tildeP k ∧ DegreeLE tildeQ k

/-- **The theorem of a `verify` certificate.** Over every ordered field with an exponential, the reals
among them, the claimed polynomials satisfy Lemmas 1 and 2 for this layer. -/
def Identities (L : LayerData) (c : Claim) : Prop :=
  ∀ (K : Type) [ExpField K],
    let h := L.heads.length
    (∀ j : Fin h, HeadIdentities ((L.attention K).head j) (c.D K j) fun k => c.N K j k) ∧
    SumIdentities (L.attention K) (c.S K h) (fun k => c.M K h k) ∧
    ∀ P Q, L.post = .rational P Q → ∃ p tildeP tildeQ,
      c.quotient K h L.d = some (p, tildeP, tildeQ) ∧ PostIdentities L P Q (c.S K h) p tildeP tildeQ

end Proofs
