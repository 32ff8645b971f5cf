# @package _global_
defaults:
  - override /language: restaurant

world:
  kind: rules
  file: restaurant.world
