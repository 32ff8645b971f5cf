# @package _global_
defaults:
  - override /language: visit

world:
  kind: rules
  file: visit.world
