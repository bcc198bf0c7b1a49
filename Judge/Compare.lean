import Judge.Module
import Lean.Util.InstantiateLevelParams

/-!
# A file against a reference

A theorem says the same in two files only if its type is the same term, and every declaration that the type
rests on is the same too. Declarations that both files import are trusted, so only their own are compared.
-/

namespace Judge

open Lean

/-- Lean names a `match` or a proof inside a definition after whichever definition first needed it. -/
def isAuxiliary : Name → Bool
  | .str _ last => last.startsWith "match_" || last.startsWith "_proof_"
  | _ => false

/-- A term with the file's auxiliary declarations unfolded, so that their names do not matter. -/
partial def Module.unfolded (file : Module) (term : Expr) : Expr :=
  term.replace fun
    | .const name levels => do
      guard (isAuxiliary name)
      let info ← file.declared[name]?
      let value ← match info with
        | .defnInfo { value, .. } | .thmInfo { value, .. } => some value
        | _ => none
      return file.unfolded (value.instantiateLevelParams info.levelParams levels)
    | _ => none

/-- What fixes a declaration's meaning: its kind, and some terms. A proof is no part of it, and neither is
the value of a `blank`, which is there to be filled in. -/
def Module.meaning (file : Module) (blank : Bool) (info : ConstantInfo) : String × Array Expr :=
  let (kind, terms) := match info with
    | .thmInfo _ => ("theorem", #[])
    | .defnInfo definition => ("def", if blank then #[] else #[definition.value])
    | .opaqueInfo definition => ("opaque", #[definition.value])
    | .inductInfo { numParams, all, ctors, .. } =>
      (s!"inductive {numParams}", (all ++ ctors).toArray.map mkConst)
    | .ctorInfo _ => ("constructor", #[])
    | .recInfo _ => ("recursor", #[])
    | .axiomInfo _ => ("axiom", #[])
    | .quotInfo _ => ("quotient", #[])
  (s!"{kind} {info.levelParams} {info.isUnsafe} {info.isPartial}", (#[info.type] ++ terms).map file.unfolded)

/-- The reference's declarations, among `roots` and all that they rest on, that the file lacks or alters. -/
def Module.altered (file reference : Module) (roots blanks : Array Name) : Array Name := Id.run do
  let mut (seen, altered, waiting) := (({} : Std.HashSet Name), #[], roots.reverse)
  while !waiting.isEmpty do
    let name := waiting.back!
    waiting := waiting.pop
    if seen.contains name then continue
    seen := seen.insert name
    let some given := reference.declared[name]? | continue
    let expected := reference.meaning (blanks.contains name) given
    unless file.declared[name]?.any (file.meaning (blanks.contains name) · == expected) do
      altered := altered.push name
    waiting := waiting ++ expected.2.flatMap Expr.getUsedConstants
  return altered

end Judge
