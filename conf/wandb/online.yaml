defaults:
  - default
  - _self_

mode: online
