import Lean.Environment
import Lean.Util.FoldConsts

/-!
# A compiled file, seen from outside

The judge reads the declarations of a compiled file as data and never imports it. So none of the file's
code runs, and none of its notation, attributes or recorded axioms is believed. Names that the file does
not declare are looked up in an environment that holds trusted modules only.
-/

namespace Judge

open Lean

/-- The imports and the declarations of a compiled file. -/
structure Module where
  imports : Array Import := #[]
  names : Array Name := #[]
  declared : Std.HashMap Name ConstantInfo := {}

/-- Read a compiled file. -/
def Module.read (file : System.FilePath) : IO Module := do
  let (data, _) ← readModuleData file
  let declared := data.constants.foldl (fun all info => all.insert info.name info) {}
  if data.isModule then throw (.userError "refused: a file with a `module` header cannot be judged")
  unless data.constNames == data.constants.map (·.name) && declared.size == data.constants.size do
    throw (.userError "refused: the compiled file is malformed")
  return { imports := data.imports, names := data.constNames, declared }

/-- What a name means in a file: a trusted declaration, or else one of its own. -/
def Module.find? (file : Module) (trusted : Environment) (name : Name) : Option ConstantInfo :=
  trusted.find? name <|> file.declared[name]?

/-- The trusted names that a file declares again. Lean makes some lemmas on demand, in whichever file
first needs them, so a second proof of the same statement is no clash. -/
def Module.redefined (file : Module) (trusted : Environment) : Array Name :=
  file.names.filter fun name =>
    match trusted.find? name, file.declared[name]? with
    | some (.thmInfo theirs), some (.thmInfo ours) =>
      theirs.type != ours.type || theirs.levelParams != ours.levelParams
    | theirs, _ => theirs.isSome

/-- The names in a declaration's type, in its value, and in the rest of its inductive family. -/
def mentions (info : ConstantInfo) : Array Name :=
  let own := match info with
    | .inductInfo family => (family.all ++ family.ctors).toArray
    | _ => (info.value? (allowOpaque := true)).elim #[] Expr.getUsedConstants
  info.type.getUsedConstants ++ own

/-- A walk through all that some declarations rest on. -/
structure Walk where
  seen : Std.HashSet Name := {}
  /-- Each axiom met, with the first root that led to it. A name with no declaration counts as one. -/
  axioms : Array (Name × Name) := #[]
  /-- Each forbidden name met, likewise. -/
  forbidden : Array (Name × Name) := #[]

/-- Go on from one more root. The compiler's own unsafe axioms are passed over: the kernel keeps them out
of every theorem. -/
def Walk.from (file : Module) (trusted : Environment) (isForbidden : Name → Bool) (walk : Walk)
    (root : Name) : Walk := Id.run do
  let ⟨seen, axioms, forbidden⟩ := walk
  let mut (seen, axioms, forbidden, waiting) := (seen, axioms, forbidden, #[root])
  while !waiting.isEmpty do
    let name := waiting.back!
    waiting := waiting.pop
    if seen.contains name then continue
    seen := seen.insert name
    if isForbidden name then forbidden := forbidden.push (name, root)
    let meanings := (trusted.find? name).toArray ++ file.declared[name]?.toArray
    let ofCompiler := (trusted.find? name).any (·.isUnsafe)
    if meanings.isEmpty || (meanings.any (· matches .axiomInfo _) && !ofCompiler) then
      axioms := axioms.push (name, root)
    for info in meanings do waiting := waiting ++ mentions info
  return { seen, axioms, forbidden }

end Judge
