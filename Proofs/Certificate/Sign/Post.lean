import Proofs.Certificate.Sign.Number

/-!
# Tests on one head sum

Given `Number`s for the head sum, the post-processing is evaluated as a numerator and a denominator, which
are never divided. Three tests read signs off them: `isDefined`, `hasMargin` and `isWrong`. Each that
passes shows that the denominator is not zero.
-/

namespace Proofs.Sign

open Raw Enclosure Lean.Grind

noncomputable section

/-- `Formula.eval`. -/
def formula (p : Nat) (z : Nat → Number) (f : Formula) : Number :=
  f.rec (fun c => (Number.ofFrac p c).shared) (fun k => (z k).shared) (fun _ _ => .add) (fun _ _ => .mul)
    (fun _ => .neg) fun _ k base => base.pow p k

/-- `AffineData.eval`. -/
def affine (p : Nat) (A : AffineData) (z : Nat → Number) (r : Nat) : Number :=
  let row := nth A.weight r []
  .add (fold .add .zero row.length fun k => .mul (z k) (.ofFrac p (fracAt row k)))
    (.ofFrac p (fracAt A.bias r))

/-- `evalMaps`. -/
def network (p : Nat) (maps : List AffineData) : (Nat → Number) → Number :=
  maps.rec (fun z => z 0) fun A rest later z =>
    rest.rec (affine p A z 0) fun _ _ _ => later fun r => (affine p A z r).relu p

/-- The output's numerator. -/
def numerator (p : Nat) (post : PostData) (z : Nat → Number) : Number :=
  post.rec (fun P _ => formula p z P) fun maps => network p maps z

/-- The output's denominator. -/
def denominator (p : Nat) (post : PostData) (z : Nat → Number) : Number :=
  post.rec (fun _ Q => formula p z Q) fun _ => (Number.ofNat p 1).shared

/-- The sign of `top / bottom`; unknown if `bottom` may be zero. -/
def quotientSign (p : Nat) (top bottom : Number) : Sign :=
  (bottom.sign p).rec .unknown .unknown (top.sign p) (top.neg.sign p)

/-- Is there no pole here? -/
def isDefined (p : Nat) (post : PostData) (z : Nat → Number) : Bool :=
  ((denominator p post z).sign p).rec false false true true

/-- Is the output above `margin` for class 1, or at most `-margin` for class 0? -/
def hasMargin (p : Nat) (post : PostData) (margin : Frac) (z : Nat → Number) (label : Bool) : Bool :=
  let top := numerator p post z
  let bottom := denominator p post z
  let gap := Number.mul (.ofFrac p margin) bottom
  label.rec ((quotientSign p (.add top gap) bottom).rec false true false true)
    ((quotientSign p (.add top gap.neg) bottom).rec false false true false)

/-- Is the output on the wrong side for this class? -/
def isWrong (p : Nat) (post : PostData) (z : Nat → Number) (label : Bool) : Bool :=
  (quotientSign p (numerator p post z) (denominator p post z)).rec false label (!label) label

end

variable {K : Type} [ExpField K] {p : Nat} {z : Nat → Number} {y : Nat → K} {post : PostData}

theorem holds_formula (hz : ∀ k, (z k).Holds (y k)) : ∀ f : Formula, (formula p z f).Holds (f.eval y)
  | .num c => (Number.holds_ofFrac p c).shared
  | .var k => (hz k).shared
  | .add f g => (holds_formula hz f).add (holds_formula hz g)
  | .mul f g => (holds_formula hz f).mul (holds_formula hz g)
  | .neg f => (holds_formula hz f).neg
  | .pow f k => (holds_formula hz f).pow p k

theorem holds_fracAt (p : Nat) (v : Vec) (k : Nat) : (Number.ofFrac p (fracAt v k)).Holds (entry v k : K) :=
  val_fracAt (K := K) v k ▸ Number.holds_ofFrac p _

private theorem dot_eq_sum : ∀ (row : Vec) (y : Nat → K), dot row y = ∑ k : Fin row.length, entry row k * y k
  | [], _ => rfl
  | c :: row, y => congrArg (c.val * y 0 + ·) (dot_eq_sum row _)

theorem holds_affine (hz : ∀ k, (z k).Holds (y k)) (A : AffineData) (r : Nat) :
    (affine p A z r).Holds (A.eval y r) := by
  rw [AffineData.eval, dot_eq_sum, ← nth_eq]
  exact (fold_sum (x := fun k => entry (nth A.weight r []) k * y k) Number.Holds Number.holds_zero .add
    fun k _ => ((hz k).mul (holds_fracAt p _ k)).of_eq (CommSemiring.mul_comm ..)).add (holds_fracAt p _ r)

theorem holds_network (hz : ∀ k, (z k).Holds (y k)) (maps : List AffineData) :
    (network p maps z).Holds (evalMaps maps y) := by
  induction maps generalizing z y with
  | nil => exact hz 0
  | cons A rest ih =>
    cases rest with
    | nil => exact holds_affine hz A 0
    | cons => exact ih fun r => (holds_affine hz A r).relu p

/-- The output is a quotient, and is defined if the denominator is not zero. -/
theorem holds_output (p : Nat) (hz : ∀ k, (z k).Holds (y k)) : ∀ post : PostData, ∃ P Q : K,
    (numerator p post z).Holds P ∧ (denominator p post z).Holds Q ∧ post.eval y = P / Q ∧
      (Q ≠ 0 → post.DefinedAt y)
  | .rational P Q => ⟨_, _, holds_formula hz P, holds_formula hz Q, rfl, id⟩
  | .relu maps =>
    ⟨_, _, holds_network hz maps, (Number.holds_ofNat p 1).shared, by simp only [PostData.eval]; grind,
      fun _ => trivial⟩

theorem holds_quotientSign (p : Nat) {top bottom : Number} {P Q : K} (hP : top.Holds P)
    (hQ : bottom.Holds Q) :
    quotientSign p top bottom = .unknown ∨ Q ≠ 0 ∧ (quotientSign p top bottom).Holds (P / Q) := by
  have over {s : Sign} {a b : K} (positive : 0 < b) (known : s.Holds a) : s.Holds (a / b) := by
    cases s with
    | unknown => trivial
    | zero => cases (known : a = 0); show 0 / b = 0; grind
    | positive => exact div_pos known positive
    | negative => exact (div_lt_iff positive).mpr (by rwa [Semiring.zero_mul])
  have known := hQ.sign p
  unfold quotientSign
  generalize bottom.sign p = sign at *
  cases sign with
  | unknown | zero => exact .inl rfl
  | positive => exact .inr ⟨(Std.ne_of_lt known).symm, over known (hP.sign p)⟩
  | negative =>
    have negative : Q < 0 := known
    rw [show P / Q = -P / -Q by clear over; grind]
    exact .inr ⟨Std.ne_of_lt negative, over (by clear over; grind) (hP.neg.sign p)⟩

theorem isDefined_sound (hz : ∀ k, (z k).Holds (y k)) (h : isDefined p post z = true) : post.DefinedAt y := by
  obtain ⟨_, Q, _, hQ, _, defined⟩ := holds_output p hz post
  have known := hQ.sign p
  unfold isDefined at h
  generalize (denominator p post z).sign p = sign at *
  cases sign <;> first | cases h; done | exact defined (by grind [Sign.Holds])

theorem hasMargin_sound {margin : Frac} {label : Bool} (hz : ∀ k, (z k).Holds (y k))
    (h : hasMargin p post margin z label = true) :
    post.DefinedAt y ∧ (label = true → margin.val < post.eval y) ∧
      (label = false → post.eval y ≤ -margin.val) := by
  obtain ⟨P, Q, hP, hQ, value, defined⟩ := holds_output p hz post
  have gap := (Number.holds_ofFrac p margin).mul hQ
  have shifted (m : K) (nonzero : Q ≠ 0) : (P + m * Q) / Q = P / Q + m := by grind
  rw [value]
  cases label with
  | false =>
    obtain unknown | ⟨nonzero, known⟩ := holds_quotientSign p (hP.add gap) hQ
    · simp [hasMargin, unknown] at h
    rw [shifted _ nonzero] at known
    simp only [hasMargin] at h
    generalize quotientSign p _ _ = sign at h known
    refine ⟨defined nonzero, nofun, fun _ => ?_⟩
    clear shifted value
    generalize P / Q = T at *
    cases sign <;> first | cases h; done | grind [Sign.Holds]
  | true =>
    obtain unknown | ⟨nonzero, known⟩ := holds_quotientSign p (hP.add gap.neg) hQ
    · simp [hasMargin, unknown] at h
    rw [← Ring.neg_mul, shifted _ nonzero] at known
    simp only [hasMargin] at h
    generalize quotientSign p _ _ = sign at h known
    refine ⟨defined nonzero, fun _ => ?_, nofun⟩
    clear shifted value
    generalize P / Q = T at *
    cases sign <;> first | cases h; done | grind [Sign.Holds]

theorem isWrong_sound {label : Bool} (hz : ∀ k, (z k).Holds (y k)) (h : isWrong p post z label = true) :
    ¬(0 < post.eval y ↔ label = true) := by
  obtain ⟨P, Q, hP, hQ, value, _⟩ := holds_output p hz post
  obtain unknown | ⟨_, known⟩ := holds_quotientSign p hP hQ
  · simp [isWrong, unknown] at h
  rw [← value] at known
  unfold isWrong at h
  generalize quotientSign p _ _ = sign at h known
  clear value
  cases sign <;> cases label <;> first | cases h; done | grind [Sign.Holds]

end Proofs.Sign
