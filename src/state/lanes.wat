;; The `mix` of plainLanes() in lanes.ts, with SIMD. Both must give the same bits.
;; The memory holds 16 lanes of 32 bits, and after them the chunk.
(module
  (memory (export "memory") 1 1)

  ;; $floats is one of the numbers of `Floats`.
  (func $withNaNsAlike (param $words v128) (param $floats i32) (result v128)
    (if (i32.eq (local.get $floats) (i32.const 1)) (then
      (return (v128.bitselect (local.get $words) (i32x4.splat (i32.const 0x7fc00000))
        (f32x4.eq (local.get $words) (local.get $words))))))
    (if (i32.eqz (local.get $floats)) (then (return (local.get $words))))
    (if (i32.eq (local.get $floats) (i32.const 2)) (then
      (return (v128.bitselect (local.get $words) (i64x2.splat (i64.const 0x7ff8000000000000))
        (f64x2.eq (local.get $words) (local.get $words))))))
    (v128.xor (local.get $words)
      (i32x4.shl
        (v128.or
          (i32x4.eq (local.get $words) (i32x4.splat (i32.const 0xffc00000)))
          (i32x4.eq (local.get $words) (i32x4.splat (i32.const 0xfff80000))))
        (i32.const 31))))

  ;; XXH32's round, on four lanes.
  (func $round (param $lanes v128) (param $words v128) (param $floats i32) (result v128)
    (local.set $lanes
      (i32x4.add (local.get $lanes)
        (i32x4.mul
          (call $withNaNsAlike (local.get $words) (local.get $floats))
          (i32x4.splat (i32.const 0x85ebca77)))))
    (i32x4.mul
      (v128.or
        (i32x4.shl (local.get $lanes) (i32.const 13))
        (i32x4.shr_u (local.get $lanes) (i32.const 19)))
      (i32x4.splat (i32.const 0x9e3779b1))))

  (func (export "mix") (param $length i32) (param $floats i32)
    (local $at i32) (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local.set $a (v128.load (i32.const 0)))
    (local.set $b (v128.load (i32.const 16)))
    (local.set $c (v128.load (i32.const 32)))
    (local.set $d (v128.load (i32.const 48)))
    (loop $next
      (local.set $a (call $round (local.get $a) (v128.load offset=64 (local.get $at)) (local.get $floats)))
      (local.set $b (call $round (local.get $b) (v128.load offset=80 (local.get $at)) (local.get $floats)))
      (local.set $c (call $round (local.get $c) (v128.load offset=96 (local.get $at)) (local.get $floats)))
      (local.set $d (call $round (local.get $d) (v128.load offset=112 (local.get $at)) (local.get $floats)))
      (local.set $at (i32.add (local.get $at) (i32.const 64)))
      (br_if $next (i32.lt_u (local.get $at) (local.get $length))))
    (v128.store (i32.const 0) (local.get $a))
    (v128.store (i32.const 16) (local.get $b))
    (v128.store (i32.const 32) (local.get $c))
    (v128.store (i32.const 48) (local.get $d))))
