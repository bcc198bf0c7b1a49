import Lake
open Lake DSL

package proofs where
  leanOptions := #[⟨`autoImplicit, false⟩, ⟨`warningAsError, true⟩]

/-- The paper, the sharper results, and the certificate checkers. -/
@[default_target]
lean_lib Proofs where
  globs := #[.andSubmodules `Proofs]

/-- The program that looks into compiled files for `pybridge check`, `audit` and `learn`. -/
lean_lib Judge where
  globs := #[.submodules `Judge]
