;; The routines of plainLanes() in lanes.ts, with SIMD. Both must give the same bits.
;; The memory holds 16 lanes of 32 bits, and after them the chunk. $end is a multiple of 64.
(module
  (memory (export "memory") 1 1)

  ;; XXH32's round, on four lanes.
  (func $round (param $lanes v128) (param $words v128) (result v128)
    (local.set $lanes
      (i32x4.add (local.get $lanes)
        (i32x4.mul (local.get $words) (i32x4.splat (i32.const 0x85ebca77)))))
    (i32x4.mul
      (v128.or
        (i32x4.shl (local.get $lanes) (i32.const 13))
        (i32x4.shr_u (local.get $lanes) (i32.const 19)))
      (i32x4.splat (i32.const 0x9e3779b1))))

  (func (export "mix") (param $end i32)
    (local $at i32) (local $a v128) (local $b v128) (local $c v128) (local $d v128)
    (local.set $a (v128.load (i32.const 0)))
    (local.set $b (v128.load (i32.const 16)))
    (local.set $c (v128.load (i32.const 32)))
    (local.set $d (v128.load (i32.const 48)))
    (loop $next
      (local.set $a (call $round (local.get $a) (v128.load offset=64 (local.get $at))))
      (local.set $b (call $round (local.get $b) (v128.load offset=80 (local.get $at))))
      (local.set $c (call $round (local.get $c) (v128.load offset=96 (local.get $at))))
      (local.set $d (call $round (local.get $d) (v128.load offset=112 (local.get $at))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 64))) (local.get $end))))
    (v128.store (i32.const 0) (local.get $a))
    (v128.store (i32.const 16) (local.get $b))
    (v128.store (i32.const 32) (local.get $c))
    (v128.store (i32.const 48) (local.get $d)))

  (func (export "float32") (param $end i32)
    (local $at i32) (local $floats v128)
    (loop $next
      (local.set $floats (v128.load offset=64 (local.get $at)))
      (v128.store offset=64 (local.get $at)
        (v128.bitselect (local.get $floats) (i32x4.splat (i32.const 0x7fc00000))
          (f32x4.eq (local.get $floats) (local.get $floats))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end)))))

  (func (export "float64") (param $end i32)
    (local $at i32) (local $floats v128)
    (loop $next
      (local.set $floats (v128.load offset=64 (local.get $at)))
      (v128.store offset=64 (local.get $at)
        (v128.bitselect (local.get $floats) (i64x2.splat (i64.const 0x7ff8000000000000))
          (f64x2.eq (local.get $floats) (local.get $floats))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end)))))

  (func (export "unknown") (param $end i32)
    (local $at i32) (local $words v128)
    (loop $next
      (local.set $words (v128.load offset=64 (local.get $at)))
      (v128.store offset=64 (local.get $at)
        (v128.xor (local.get $words)
          (i32x4.shl
            (v128.or
              (i32x4.eq (local.get $words) (i32x4.splat (i32.const 0xffc00000)))
              (i32x4.eq (local.get $words) (i32x4.splat (i32.const 0xfff80000))))
            (i32.const 31))))
      (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16))) (local.get $end))))))
