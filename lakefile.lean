import Lake
open Lake DSL

package proofs where
  leanOptions := #[⟨`autoImplicit, false⟩, ⟨`warningAsError, true⟩]

/-- The paper, the sharper results, and the certificate checkers. -/
@[default_target]
lean_lib Proofs where
  globs := #[.andSubmodules `Proofs]
