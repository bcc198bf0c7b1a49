import Judge.Module

/-!
# Plain data

A certificate's statement is one constant applied to plain data: constructors and numerals, directly or
through definitions with no arguments. Nothing is evaluated here, so a term that would need computing, or
that only chooses a value which exists, is refused.

Data are written in postfix: a numeral as its digits, and a constructor as `name/k` after its `k` fields.
A whole list is the constructor `list`.
-/

namespace Judge

open Lean

/-- Looks names up, gathers text, and may fail with a term that is not plain data. -/
abbrev DataM := ReaderT (Name → Option ConstantInfo) (EStateM Expr String)

/-- A term with its annotations, its `let`s and its argument-free definitions opened. -/
partial def opened (find? : Name → Option ConstantInfo) (term : Expr) : Expr :=
  match term with
  | .mdata _ inner => opened find? inner
  | .letE _ _ value body _ => opened find? (body.instantiate1 value)
  | .const name [] =>
    if let some (.defnInfo definition) := find? name then opened find? definition.value else term
  | _ => term

/-- Add a word to the text. -/
def emit (word : String) : DataM Unit := modify fun text => (text ++ word).push ' '

/-- Write a term. -/
partial def writeData (term : Expr) : DataM Unit := do
  let find? ← read
  match opened find? term with
  | .lit (.natVal value) => emit (toString value)
  -- A numeral's value is its instance's, which must be the standard one.
  | .app (.app (.app (.const ``OfNat.ofNat _) _) _) (.app (.const ``instOfNatNat _) value) => writeData value
  | term =>
    let some (.ctorInfo constructor) := term.getAppFn.constName?.bind find? | throw term
    if constructor.induct == ``List then writeList term 0 else
      let fields := term.getAppArgs.extract constructor.numParams
      fields.forM writeData
      emit s!"{constructor.name.getString!}/{fields.size}"
where
  /-- Write the rest of a list, of which `count` items are written. -/
  writeList (term : Expr) (count : Nat) : DataM Unit := do
    let mut (term, count) := (term, count)
    while term.isAppOfArity ``List.cons 3 do
      writeData term.appFn!.appArg!
      (term, count) := (opened (← read) term.appArg!, count + 1)
    if term.isAppOfArity ``List.nil 1 then emit s!"list/{count}" else throw term

/-- A term in postfix, or the part of it that is not plain data. -/
def postfixOf (find? : Name → Option ConstantInfo) (term : Expr) : Except Expr String :=
  match writeData term find? "" with
  | .ok _ text => .ok text
  | .error part _ => .error part

end Judge
