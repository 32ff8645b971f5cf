defaults:
  - default
  - _self_

mode: disabled
