# Your own Dynamics, built as Class(dimensions, **the other keys of settling.dynamics).
defaults:
  - default
  - _self_

dynamics:
  _target_: ???
