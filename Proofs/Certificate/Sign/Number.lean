import Proofs.Certificate.Sign.Exact

/-!
# Numbers whose sign can be found

A `Number` carries a ball and an exact value side by side. The kernel is lazy, so it works out an exact
value only if some ball fails to show a sign, and then only the parts on which that sign depends.
-/

namespace Proofs.Sign

open Raw Enclosure Lean.Grind

/-- Two descriptions of one number. -/
structure Number where
  ball : Ball
  exact : Exact

namespace Number

noncomputable section

/-- A number of which nothing is known. -/
def any : Number := ⟨.any, .any⟩

/-- Zero. -/
def zero : Number := ⟨.zero, .zero⟩

/-- A fraction, with a ball of `p` bits. -/
def ofRatio (p : Nat) (c : Ratio) : Number := ⟨.ofRatio p c, .term c .zero⟩

/-- A fraction of the data. -/
def ofFrac (p : Nat) (c : Frac) : Number := ofRatio p (.ofFrac c)

/-- A natural number. -/
def ofNat (p k : Nat) : Number := ofRatio p ⟨k, nat_lit 0, nat_lit 1⟩

/-- The exponential of a fraction. -/
def exp (p : Nat) (q : Ratio) : Number := ⟨.exp p q, .term ⟨1, 0, 1⟩ q⟩

/-- The sum. -/
def add (a b : Number) : Number := ⟨.add a.ball b.ball, .add a.exact b.exact⟩

/-- The product. -/
def mul (a b : Number) : Number := ⟨.mul a.ball b.ball, .mul a.exact b.exact⟩

/-- The negative. -/
def neg (a : Number) : Number := ⟨.neg a.ball, .neg a.exact⟩

/-- The inverse of a head's denominator. -/
def inv (p : Nat) (a : Number) : Number := ⟨.inv p a.ball, .inv a.exact⟩

/-- A power. -/
def pow (p : Nat) (a : Number) (k : Nat) : Number :=
  k.rec (ofNat p 1) fun j lower => ifLe j (nat_lit 0) a (mul a lower)

/-- The sign: from the ball if it shows one, and otherwise from the exact value. -/
def sign (p : Nat) (a : Number) : Sign := a.ball.sign.orElse (a.exact.sign p)

/-- The ReLU. -/
def relu (p : Nat) (a : Number) : Number := ⟨.relu a.ball, (a.sign p).rec .any .zero a.exact .zero⟩

end

variable {K : Type} [ExpField K] {a b : Number} {x y : K}

/-- Both descriptions are true of `x`. -/
structure Holds (a : Number) (x : K) : Prop where
  ball : a.ball.Holds x
  exact : a.exact.Holds x

theorem Holds.of_eq (hx : a.Holds x) (same : x = y) : a.Holds y := same ▸ hx

theorem holds_any : any.Holds x := ⟨trivial, trivial⟩

theorem holds_zero : zero.Holds (0 : K) := ⟨rfl, Exact.holds_zero⟩

theorem holds_ofRatio (p : Nat) {c : Ratio} (hc : c.Is x) : (ofRatio p c).Holds x :=
  ⟨Ball.holds_ofRatio p hc, (Exact.holds_term hc Ratio.is_zero).of_eq (by rw [exp_zero, Semiring.mul_one])⟩

theorem holds_ofFrac (p : Nat) (c : Frac) : (ofFrac p c).Holds (c.val : K) :=
  holds_ofRatio p (Ratio.is_ofFrac c)

theorem holds_ofNat (p k : Nat) : (ofNat p k).Holds (k : K) := holds_ofRatio p ⟨Nat.one_pos, by grind⟩

theorem holds_exp (p : Nat) {q : Ratio} (hq : q.Is x) : (exp p q).Holds (Exp.exp x) :=
  ⟨Ball.holds_exp p hq, (Exact.holds_term (x := 1) ⟨Nat.one_pos, by grind⟩ hq).of_eq (Semiring.one_mul _)⟩

theorem Holds.add (hx : a.Holds x) (hy : b.Holds y) : (a.add b).Holds (x + y) :=
  ⟨hx.ball.add hy.ball, hx.exact.add hy.exact⟩

theorem Holds.mul (hx : a.Holds x) (hy : b.Holds y) : (a.mul b).Holds (x * y) :=
  ⟨hx.ball.mul hy.ball, hx.exact.mul hy.exact⟩

theorem Holds.neg (hx : a.Holds x) : a.neg.Holds (-x) := ⟨hx.ball.neg, hx.exact.neg⟩

theorem Holds.inv (p : Nat) (hx : a.Holds x) : (a.inv p).Holds x⁻¹ := ⟨hx.ball.inv p, hx.exact.inv⟩

theorem Holds.pow (p : Nat) (hx : a.Holds x) : ∀ k : Nat, (a.pow p k).Holds (x ^ k)
  | 0 => (holds_ofNat p 1).of_eq (by grind)
  | 1 => hx.of_eq (by grind)
  | k + 2 => (hx.mul (hx.pow p (k + 1))).of_eq (by rw [Semiring.pow_succ x (k + 1), CommSemiring.mul_comm])

theorem Holds.sign (p : Nat) (hx : a.Holds x) : (a.sign p).Holds x := hx.ball.sign.orElse (hx.exact.sign p)

theorem Holds.relu (p : Nat) (hx : a.Holds x) : (a.relu p).Holds (Proofs.relu x) := by
  refine ⟨hx.ball.relu, ?_⟩
  have known := hx.sign p
  simp only [Number.relu]
  generalize a.sign p = sign at *
  cases sign with
  | unknown => trivial
  | positive => exact hx.exact.of_eq (by grind [Proofs.relu, Sign.Holds])
  | zero | negative => exact Exact.holds_zero.of_eq (by grind [Proofs.relu, Sign.Holds])

end Number

end Proofs.Sign
