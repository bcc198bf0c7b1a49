import Proofs.Numbers.Exp

/-!
# Enclosing exp near zero

The library assumes only two laws of the exponential. (It also builds the real numbers, and proves both
there.)

    exp_add a b : exp (a + b) = exp a * exp b
    one_add_le_exp a : 1 + a ≤ exp a

The second is a lower bound already. Used at `-a`, it gives an upper bound too, since `exp (-a)` is the
reciprocal of `exp a`. These follow from the two laws, or from those of an ordered field:

    exp_pos a : 0 < exp a
    exp_mul_exp_neg a : exp a * exp (-a) = 1
    mul_le_mul_of_nonneg_left : a ≤ b → 0 ≤ c → c * a ≤ c * b
    le_div_iff : 0 < c → (a ≤ b / c ↔ a * c ≤ b)
-/

namespace Course
open Proofs

variable {K : Type} [ExpField K]

/-! **Your turn.** Together these put `exp (1 / 100)` between 1.01 and 1.0102. -/

theorem exp_times_le (a : K) : exp a * (1 - a) ≤ 1 := by
  -- solution
  have tangent : 1 - a ≤ exp (-a) := by
    have law := one_add_le_exp (-a)
    grind
  have positive := exp_pos a
  calc exp a * (1 - a)
    _ ≤ exp a * exp (-a) := mul_le_mul_of_nonneg_left tangent (by grind)
    _ = 1 := exp_mul_exp_neg a
  -- end

theorem exp_enclosed (a : K) (small : a < 1) : 1 + a ≤ exp a ∧ exp a ≤ 1 / (1 - a) := by
  -- solution
  constructor
  · exact one_add_le_exp a
  · rw [le_div_iff (by grind)]
    exact exp_times_le a
  -- end

end Course

/- exercise
hints = [
  "First show `1 - a ≤ exp (-a)` in a `have`, from `one_add_le_exp (-a)`.",
  "Then a `calc`: `exp a * (1 - a)` is at most `exp a * exp (-a)`, which is 1.",
  "In the second theorem, `rw [le_div_iff (by grind)]` turns the upper bound into your first theorem.",
]
-/
