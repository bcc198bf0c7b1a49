import Proofs.Certificate.Data.Layer

/-!
# Multilinear polynomials as data

An expanded polynomial is stored with its variables factored out one at a time: `lo + y₀ · hi`, where
`lo` and `hi` are polynomials in `y₁, y₂, …`. The last bit of the input comes first, because every
weight depends on it: `y₀ = xₙ`, `y₁ = x₁`, `y₂ = x₂`, and so on.
-/

namespace Proofs

/-- A multilinear polynomial with integer coefficients: `c`, `-c` or `lo + y₀ · hi`. -/
inductive Tree where
  | pos (c : Nat)
  | neg (c : Nat)
  | node (lo hi : Tree)

/-- A multilinear polynomial with rational coefficients, over a common denominator. -/
structure Multilinear where
  tree : Tree
  den : Nat

/-- Values for the variables `y₀, y₁, …`. -/
abbrev Bits := Nat → Bool

/-- The values of `yₖ, yₖ₊₁, …`. -/
def Bits.drop (y : Bits) (k : Nat) : Bits := fun i => y (i + k)

/-- An input in the order `xₙ, x₁, …, xₙ₋₁`, and then zeros. -/
def Cube.lastFirst {n : Nat} (x : Cube n) : Bits
  | 0 => x.last
  | i + 1 => if h : i + 1 < n then x ⟨i, by omega⟩ else false

variable {K : Type} [OrderedField K]

/-- The value of the polynomial. -/
def Tree.eval : Tree → Bits → K
  | .pos c, _ => c
  | .neg c, _ => -(c : K)
  | .node lo hi, y => lo.eval (y.drop 1) + bit (y 0) * hi.eval (y.drop 1)

/-- The value of the polynomial at an input. -/
def Multilinear.eval {n : Nat} (f : Multilinear) (x : Cube n) : K := f.tree.eval x.lastFirst / f.den

/-- The zero polynomial. -/
def Multilinear.zero : Multilinear := ⟨.pos 0, 1⟩

end Proofs
