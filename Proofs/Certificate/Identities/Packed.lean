import Proofs.Certificate.Identities.Products

/-!
# All the values of a polynomial in one number

The kernel is slow at everything but arithmetic on `Nat`. So the `2 ^ m` values of a polynomial in `m`
variables are held side by side in one number, `B` bits each. A sum of polynomials is then one addition,
and the product with a variable is one AND with a mask. The positive and the negative terms are kept apart,
together with a bound on both, so that the final comparison can check that no lane has overflowed.
-/

namespace Proofs

open Raw Lean.Grind

/-- The values `b, y₀, y₁, …`. -/
def Bits.cons (b : Bool) (y : Bits) : Bits := fun i => Nat.rec b (fun i _ => y i) i

namespace Packed

/-! ## Packing -/

/-- The values of `f` as the first `m` variables vary, in lanes of `B` bits. The other variables are 0. -/
def pack (B : Nat) : Nat → (Bits → Nat) → Nat
  | 0, f => f fun _ => false
  | m + 1, f => pack B m (fun y => f (.cons false y)) + pack B m (fun y => f (.cons true y)) * 2 ^ (B * 2 ^ m)

variable {B m : Nat} {f g : Bits → Nat}

theorem pack_add : pack B m (fun y => f y + g y) = pack B m f + pack B m g := by
  induction m generalizing f g with
  | zero => rfl
  | succ m ih => simp only [pack, ih, Nat.add_mul]; omega

theorem pack_mul (c : Nat) : pack B m (fun y => c * f y) = c * pack B m f := by
  induction m generalizing f with
  | zero => rfl
  | succ m ih => simp only [pack, ih, Nat.mul_add, Nat.mul_assoc]

theorem pack_lt (fits : ∀ y, f y < 2 ^ B) : pack B m f < 2 ^ (B * 2 ^ m) := by
  induction m generalizing f with
  | zero => simpa [pack] using fits _
  | succ m ih =>
    have low := ih fun y => fits (.cons false y)
    have high := Nat.mul_le_mul_right (2 ^ (B * 2 ^ m)) (ih fun y => fits (.cons true y))
    rw [pack, show B * 2 ^ (m + 1) = B * 2 ^ m + B * 2 ^ m by grind, Nat.pow_add]
    rw [Nat.succ_mul] at high
    omega

/-- The two halves can be read back. -/
theorem pack_halves (fits : ∀ y, f y < 2 ^ B) :
    pack B (m + 1) f % 2 ^ (B * 2 ^ m) = pack B m (fun y => f (.cons false y)) ∧
    pack B (m + 1) f / 2 ^ (B * 2 ^ m) = pack B m fun y => f (.cons true y) := by
  have low := pack_lt (m := m) fun y => fits (.cons false y)
  rw [pack, Nat.add_mul_mod_self_right, Nat.mod_eq_of_lt low,
    Nat.add_mul_div_right _ _ (Nat.two_pow_pos _), Nat.div_eq_of_lt low, Nat.zero_add]
  exact ⟨rfl, rfl⟩

theorem pack_and (hf : ∀ y, f y < 2 ^ B) (hg : ∀ y, g y < 2 ^ B) :
    pack B m f &&& pack B m g = pack B m fun y => f y &&& g y := by
  induction m generalizing f g with
  | zero => rfl
  | succ m ih =>
    rw [← Nat.mod_add_div' (_ &&& _) (2 ^ (B * 2 ^ m)), Nat.and_mod_two_pow, Nat.and_div_two_pow,
      (pack_halves hf).1, (pack_halves hf).2, (pack_halves hg).1, (pack_halves hg).2,
      ih (fun _ => hf _) fun _ => hg _, ih (fun _ => hf _) fun _ => hg _, pack]

theorem eq_of_pack_eq (hf : ∀ y, f y < 2 ^ B) (hg : ∀ y, g y < 2 ^ B) (same : pack B m f = pack B m g)
    {y : Bits} (short : ∀ i, m ≤ i → y i = false) : f y = g y := by
  induction m generalizing f g y with
  | zero => rwa [show y = fun _ => false from funext fun i => short i (Nat.zero_le i)]
  | succ m ih =>
    have half (b : Bool) : pack B m (fun y => f (.cons b y)) = pack B m fun y => g (.cons b y) := by
      cases b
      · rw [← (pack_halves hf).1, ← (pack_halves hg).1, same]
      · rw [← (pack_halves hf).2, ← (pack_halves hg).2, same]
    rw [show y = .cons (y 0) (y.drop 1) from funext fun i => by cases i <;> rfl]
    exact ih (fun _ => hf _) (fun _ => hg _) (half (y 0)) fun i hi => short (i + 1) (by omega)

/-! ## From coefficients to values -/

/-- The sum of the positive terms (`sign = true`), or of the negative terms' absolute values. -/
def part (sign : Bool) : Tree → Bits → Nat
  | .pos c, _ => if sign then c else 0
  | .neg c, _ => if sign then 0 else c
  | .node lo hi, y => part sign lo (y.drop 1) + if y 0 then part sign hi (y.drop 1) else 0

theorem part_add_part_le (t : Tree) (y : Bits) : part true t y + part false t y ≤ t.total := by
  induction t generalizing y with
  | pos c => exact Nat.le_refl c
  | neg c => exact Nat.le_of_eq (Nat.zero_add c)
  | node lo hi ihLo ihHi =>
    have := ihLo (y.drop 1); have := ihHi (y.drop 1)
    simp only [part, Tree.total_node]
    split <;> omega

theorem eval_eq_part {K : Type} [OrderedField K] (t : Tree) (y : Bits) :
    t.eval y = (part true t y : K) - part false t y := by
  induction t generalizing y with
  | pos c | neg c => simp only [Tree.eval, part]; grind
  | node lo hi ihLo ihHi =>
    simp only [Tree.eval, part, ihLo, ihHi, bit, Semiring.natCast_add]
    split <;> grind

noncomputable section

/-- 1 in every lane. -/
def ones (B m : Nat) : Nat := Nat.rec (nat_lit 1) (fun m r => r +ₙ r <<<ₙ (B <<<ₙ m)) m

/-- `pack B m (part sign t)`, by the zeta transform. -/
def values (B : Nat) (sign : Bool) (m : Nat) : Tree → Nat :=
  Nat.rec
    (Tree.rec (fun c => sign.rec (nat_lit 0) c) (fun c => sign.rec c (nat_lit 0)) fun _ _ lo _ => lo)
    (fun m half t => t.rec
      (fun c => sign.rec (nat_lit 0) (c *ₙ ones B m.succ)) (fun c => sign.rec (c *ₙ ones B m.succ) (nat_lit 0))
      fun lo hi _ _ => half lo +ₙ (half lo +ₙ half hi) <<<ₙ (B <<<ₙ m))
    m

/-- The polynomial `yᵢ`. -/
def var (i : Nat) : Tree := Nat.rec (.node .zero (.pos 1)) (fun _ t => .node t .zero) i

/-- All ones in the lanes where `yᵢ = 1`. -/
def mask (B m i : Nat) : Nat := values B true m (var i) <<<ₙ B -ₙ values B true m (var i)

/-- The lanes `P` times the positive terms of `t`, plus `M` times the negative ones. The variables of `t`
start at `yᵢ`. -/
def cross (B m : Nat) (t : Tree) : (i P M : Nat) → Nat :=
  t.rec (fun c _ P _ => c *ₙ P) (fun c _ _ M => c *ₙ M) fun _ _ lo hi i P M =>
    lo i.succ P M +ₙ hi i.succ (P &&&ₙ mask B m i) (M &&&ₙ mask B m i)

end

theorem mul_ones (c : Nat) : c * ones B m = pack B m fun _ => c := by
  induction m with
  | zero => exact Nat.mul_one c
  | succ m ih =>
    show c * (ones B m +ₙ ones B m <<<ₙ (B <<<ₙ m)) = _
    unraw
    rw [pack, ← ih, Nat.mul_add, Nat.mul_assoc]

theorem pack_zero : pack B m (fun _ => 0) = 0 := by rw [← mul_ones, Nat.zero_mul]

theorem values_eq (sign : Bool) (t : Tree) : values B sign m t = pack B m (part sign t) := by
  induction m generalizing t with
  | zero =>
    induction t with
    | pos c | neg c => cases sign <;> rfl
    | node lo hi ih _ => exact ih
  | succ m ih =>
    cases t with
    | pos c => cases sign; exact pack_zero.symm; exact mul_ones c
    | neg c => cases sign; exact mul_ones c; exact pack_zero.symm
    | node lo hi =>
      show values B sign m lo +ₙ (values B sign m lo +ₙ values B sign m hi) <<<ₙ (B <<<ₙ m) = _
      unraw
      rw [ih, ih, ← pack_add]
      rfl

theorem part_var (i : Nat) (y : Bits) : part true (var i) y = if y i then 1 else 0 := by
  induction i generalizing y with
  | zero => exact Nat.zero_add _
  | succ i ih =>
    show part true (var i) (y.drop 1) + (if y 0 then 0 else 0) = _
    rw [ih, ite_self]; rfl

theorem and_mask (fits : ∀ y, f y < 2 ^ B) (i : Nat) :
    pack B m f &&&ₙ mask B m i = pack B m fun y => if y i then f y else 0 := by
  have full : mask B m i = pack B m fun y => (2 ^ B - 1) * if y i then 1 else 0 := by
    rw [pack_mul, mask, values_eq, funext (part_var i), Nat.sub_mul, Nat.one_mul]
    unraw
    rw [Nat.mul_comm]
  have := Nat.two_pow_pos B
  rw [Nat.land_eq, full, pack_and fits fun y => by split <;> omega]
  congr 1; funext y
  split
  · rw [Nat.mul_one, Nat.and_two_pow_sub_one_eq_mod, Nat.mod_eq_of_lt (fits y)]
  · exact Nat.and_zero _

theorem cross_eq (t : Tree) (i : Nat) (hf : ∀ y, f y < 2 ^ B) (hg : ∀ y, g y < 2 ^ B) :
    cross B m t i (pack B m f) (pack B m g) =
      pack B m fun y => part true t (y.drop i) * f y + part false t (y.drop i) * g y := by
  induction t generalizing i f g with
  | pos c | neg c => exact (pack_mul c).symm.trans (by simp [part])
  | node lo hi ihLo ihHi =>
    have masked {f : Bits → Nat} (fits : ∀ y, f y < 2 ^ B) (y : Bits) : (if y i then f y else 0) < 2 ^ B := by
      have := fits y; split <;> omega
    show cross B m lo (i + 1) _ _ + cross B m hi (i + 1) (_ &&&ₙ _) (_ &&&ₙ _) = _
    rw [and_mask hf, and_mask hg, ihLo _ hf hg, ihHi _ (masked hf) (masked hg), ← pack_add]
    congr 1; funext y
    simp only [part, y.drop_drop, y.drop_apply_zero]
    split <;> grind

/-- The polynomial `plus - minus`, lane by lane; no lane of either exceeds `bound`. -/
structure Values where
  (plus minus bound : Nat)

/-- `v` packs two functions, unless they overflow their lanes, and their difference at `y` is `c`. -/
def Holds {K : Type} [OrderedField K] (B m : Nat) (y : Bits) (v : Values) (c : K) : Prop :=
  ∃ f g : Bits → Nat, (∀ y, f y ≤ v.bound ∧ g y ≤ v.bound) ∧ c = (f y : K) - g y ∧
    (v.bound < 2 ^ B → v.plus = pack B m f ∧ v.minus = pack B m g)

end Packed

open Packed

/-- Polynomials in `m` variables, held as their values in lanes of `B` bits. -/
noncomputable def Carrier.packed (B m : Nat) : Carrier Values where
  ofTree t := ⟨values B true m t, values B false m t, t.total⟩
  add v w := ⟨v.plus +ₙ w.plus, v.minus +ₙ w.minus, v.bound +ₙ w.bound⟩
  times t v := ⟨cross B m t 0 v.plus v.minus, cross B m t 0 v.minus v.plus, max 1 t.total * v.bound⟩
  same v w := Nat.blt (v.bound +ₙ w.bound) (2 ^ B) && Nat.beq (v.plus +ₙ w.minus) (w.plus +ₙ v.minus)

theorem Carrier.packed_sound {K : Type} [OrderedField K] (B : Nat) {m : Nat} {y : Bits}
    (short : ∀ i, m ≤ i → y i = false) : (packed B m).Sound y (Holds (K := K) B m y) where
  ofTree t := by
    refine ⟨part true t, part false t, fun y => ?_, eval_eq_part t y,
      fun _ => ⟨values_eq true t, values_eq false t⟩⟩
    have := part_add_part_le t y
    simp only [packed]; omega
  add := by
    intro v w _ _ ⟨f, g, boundV, valueV, lanesV⟩ ⟨f', g', boundW, valueW, lanesW⟩
    simp only [packed, Holds, Nat.add_eq]
    refine ⟨fun y => f y + f' y, fun y => g y + g' y, fun y => ?_, ?_, fun fits => ?_⟩
    · have := boundV y; have := boundW y; dsimp only; omega
    · simp only [valueV, valueW, Semiring.natCast_add]
      clear boundV boundW lanesV lanesW
      grind
    · have := lanesV (by omega); have := lanesW (by omega)
      rw [pack_add, pack_add]; omega
  times := by
    intro v _ t ⟨f, g, bound, value, lanes⟩
    simp only [packed, Holds]
    have grows : v.bound ≤ max 1 t.total * v.bound := Nat.le_mul_of_pos_left _ (by omega)
    have bounded {a b : Nat} (y : Bits) (ha : a ≤ v.bound) (hb : b ≤ v.bound) :
        part true t y * a + part false t y * b ≤ max 1 t.total * v.bound :=
      calc _ ≤ part true t y * v.bound + part false t y * v.bound :=
            Nat.add_le_add (Nat.mul_le_mul_left _ ha) (Nat.mul_le_mul_left _ hb)
        _ ≤ t.total * v.bound := Nat.add_mul .. ▸ Nat.mul_le_mul_right _ (part_add_part_le t y)
        _ ≤ _ := Nat.mul_le_mul_right _ (Nat.le_max_right ..)
    refine ⟨fun y => part true t y * f y + part false t y * g y,
      fun y => part true t y * g y + part false t y * f y,
      fun y => ⟨bounded y (bound y).1 (bound y).2, bounded y (bound y).2 (bound y).1⟩, ?_, fun fits => ?_⟩
    · simp only [eval_eq_part, value, Semiring.natCast_add, Semiring.natCast_mul]
      clear bound lanes bounded grows
      grind
    · have hf (y) : f y < 2 ^ B := by have := bound y; omega
      have hg (y) : g y < 2 ^ B := by have := bound y; omega
      rw [(lanes (by omega)).1, (lanes (by omega)).2]
      exact ⟨cross_eq t 0 hf hg, cross_eq t 0 hg hf⟩
  same := by
    intro v w _ _ ⟨f, g, boundV, valueV, lanesV⟩ ⟨f', g', boundW, valueW, lanesW⟩ same
    simp only [packed, Bool.and_eq_true, Nat.blt_eq, Nat.beq_eq, Nat.add_eq] at same
    have := lanesV (by omega); have := lanesW (by omega)
    have atY : f y + g' y = f' y + g y :=
      eq_of_pack_eq (B := B) (f := fun y => f y + g' y) (g := fun y => f' y + g y)
        (fun y => by have := boundV y; have := boundW y; omega)
        (fun y => by have := boundV y; have := boundW y; omega) (by rw [pack_add, pack_add]; omega) short
    have := congrArg (Nat.cast (R := K)) atY
    rw [Semiring.natCast_add, Semiring.natCast_add] at this
    rw [valueV, valueW]
    clear boundV boundW lanesV lanesW same atY
    grind

end Proofs
