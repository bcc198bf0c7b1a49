import Proofs.Certificate.Identities

/-!
# Python searches, Lean checks

`pybridge verify` works out the polynomials of Lemmas 1 and 2 for one layer. It writes them down as a
`Claim`, and proves `Identities layer claim`: these very polynomials are the `N`, `D`, `S`, `M`, `P̃` and
`Q̃` of this very layer. The proof is by reflection, as in lesson 4, so a wrong coefficient makes the
kernel refuse.

Do Python's part yourself, or let it help. In your course folder, run

    pybridge explain layers/small.json
    pybridge verify layers/small.json --out certificates

and read the file that the second command writes. Outside Lean, the bits are numbered from 1.
-/

namespace Course
open Proofs

{{layer}}

/-!
**Your turn.** Give the head's `N` and `D`. The reader wants the terms in a fixed order, with every
coefficient written, and a common denominator:

    multilinear% 2 "(5 + 1*x2 - 3*x2*x1 + 2*x1)/1"
-/

noncomputable def N : Multilinear :=
  -- solution
  multilinear% 2 "({{numerator}})/1"
  -- end

noncomputable def D : Multilinear :=
  -- solution
  multilinear% 2 "({{denominator}})/1"
  -- end

-- With one head and the post-processing `z1`, `S` and `Q̃` are `D`, and `M` and `P̃` are `N`.
noncomputable def claim : Claim where
  heads := [.expanded D [N]]
  sum := .expanded D [N]
  post := .expanded 1 N D

-- The plan is a witness: it tells the checker how to divide its work.
def plan : Plan := ⟨none, 0, 0, 0, 4⟩

theorem by_checker (passed : claim.check layer plan 0 (claim.tasks layer plan) = true) :
    Identities layer claim := by
  exact Claim.Passed.finish .start passed

theorem identities : Identities layer claim := by
  -- solution
  apply by_checker
  decide +kernel
  -- end

end Course

/- exercise
hints = [
  "The certificate in the folder `certificates` has both polynomials, in the form that is needed here.",
  """`apply by_checker` leaves a computation for the kernel. Afterwards, change one coefficient \
  and watch it fail.""",
]
-/
