/-!
# The library's declarations, as JSON

`pybridge graph` runs this text after `import Lean` and an import of every module of the library. It
writes `declarations.json`, with one object for each constant that those modules add to the environment.
-/

namespace Declarations

open Lean Meta

/-- The constants that a declaration mentions. An inductive type also stands for its constructors. -/
def uses (info : ConstantInfo) : Array Name :=
  let body := match info with
    | .inductInfo type => type.ctors.toArray
    | _ => (info.value? (allowOpaque := true)).elim #[] (·.getUsedConstants)
  info.type.getUsedConstants ++ body

def kind (info : ConstantInfo) : MetaM String := do
  if ← isInstance info.name then return "instance"
  let env ← getEnv
  return match info with
    | .thmInfo _ => "theorem"
    | .axiomInfo _ => "axiom"
    | .inductInfo _ =>
      if isClass env info.name then "class"
      else if isStructure env info.name then "structure" else "inductive"
    | _ => "definition"

/-- Where a person wrote the declaration. There is no such place for what the compiler made, and parts of
types and notation count as that. -/
def writtenAt (info : ConstantInfo) : MetaM (Option DeclarationRange) := do
  let env ← getEnv
  let isNotation := info.type.isConstOf ``ParserDescr || info.type.isConstOf ``TrailingParserDescr
  if isNotation || info.isCtor || env.isProjectionFn info.name || isAuxRecursor env info.name
      || isNoConfusion env info.name || (privateToUserName info.name).isInternal then
    return none
  if let .recInfo _ := info then return none
  return (← findDeclarationRanges? info.name).map (·.range)

def describe (module : Name) (info : ConstantInfo) (ours : Name → Bool) : MetaM Json := do
  let used := ((uses info).filter ours).map toString
  let links := [("name", toJson info.name.toString), ("uses", toJson used)]
  let some range ← writtenAt info | return .mkObj links
  return .mkObj <| links ++ [
    ("display", toJson (privateToUserName info.name).toString),
    ("module", toJson module.toString),
    ("start", toJson [range.pos.line, range.pos.column]),
    ("end", toJson [range.endPos.line, range.endPos.column]),
    ("kind", toJson (← kind info)),
    ("doc", toJson ((← findSimpleDocString? (← getEnv) info.name).getD "")),
    ("statement", toJson ((← PrettyPrinter.ppSignature info.name).fmt.pretty 62)),
    ("axioms", toJson ((← collectAxioms info.name).map toString))]

def write : MetaM Unit := do
  let env ← getEnv
  let modules := env.header.moduleNames
  let ours (name : Name) := (env.getModuleIdxFor? name).any fun i => modules[i.toNat]!.getRoot == `Proofs
  let mut found := #[]
  for module in modules, data in env.header.moduleData do
    if module.getRoot == `Proofs then
      for info in data.constants do
        found := found.push (← describe module info ours)
  IO.FS.writeFile "declarations.json" (Json.arr found).compress

end Declarations

set_option maxHeartbeats 0 in
open Proofs in
run_meta Declarations.write
