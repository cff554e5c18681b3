"""A²FV (Park et al., arXiv 2607.18826): sessions linked by call structure, timing and prompt style."""

from crosstrace.attributor.a2fv.method import A2fv

__all__ = ["A2fv"]
