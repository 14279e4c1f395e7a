;; What retick changes inside the Lua VM. scripts/generate/lua.mjs links this into the stock build,
;; where a function named after one of Lua's takes its place. Offsets are those of heap.ts.
;;
;; Every object has two words in front of it:
;;   object - 4   its id, by which it is placed when it is a key; in a prototype, a counter
;;   object - 8   the phase that made it (top two bits), and the number that `tostring` shows

(import "retick" "service" (func $service (param i32) (result i32)))
(import "retick" "pressure" (func $pressure (result i32)))
(import "retick" "label" (func $label (param i32) (result i32)))
(import "retick" "line" (func $line (param i32 i32)))

;; Definitions
;; 0 in a tick, and 1 in code that a replay may skip.
(global $phase (export "phase") (mut i32) (i32.const 0))
(global $seed (export "seed") (mut i32) (i32.const 0))
(global $madeByHost (export "madeByHost") (mut i32) (i32.const 0))
(global $madeAside (export "madeAside") (mut i32) (i32.const 0))
(global $tables (export "tables") (mut i32) (i32.const 0))
;; How many bytes the heap may grow by before `pressure` is called.
(global $allowance (export "allowance") (mut i32) (i32.const 0))

(elem (i32.const 198) $allocate $service $line)

;; A lua_Alloc. For a new object, Lua passes its type as the old size. If that is refused, Lua
;; collects at once and asks again.
(func $allocate (param $unused i32) (param $block i32) (param $old i32) (param $new i32) (result i32)
  (if (local.get $block)
    (then
      (local.set $block (i32.sub (local.get $block) (i32.const 8)))
      (global.set $allowance (i32.add (global.get $allowance) (local.get $old))))
    (else
      (if (i32.and (i32.ne (local.get $old) (i32.const 0))
                   (i32.lt_s (global.get $allowance) (i32.const 0)))
        (then (if (call $pressure) (then (return (i32.const 0))))))))
  (if (i32.eqz (local.get $new))
    (then (call $free (local.get $block)) (return (i32.const 0))))
  (global.set $allowance (i32.sub (global.get $allowance) (local.get $new)))
  (local.set $block (call $realloc (local.get $block) (i32.add (local.get $new) (i32.const 8))))
  (select (i32.add (local.get $block) (i32.const 8)) (i32.const 0) (local.get $block)))

;; An id comes from the Lua function that makes the object, and from how many it has made before.
;; Closures are counted by their own prototype. So no id depends on an address, or on what any
;; other function allocates, and defining one more function moves none of them.
(func $nextId (param $L i32) (param $type i32) (result i32)
  (local $call i32) (local $maker i32) (local $prototype i32) (local $counter i32)
  (if (global.get $phase)
    (then
      (global.set $madeAside (i32.add (global.get $madeAside) (i32.const 1)))
      (return (global.get $madeAside))))
  (local.set $call (i32.load offset=20 (local.get $L)))
  (loop $outwards
    (if (i32.eqz (local.get $call))
      (then
        (global.set $madeByHost (i32.add (global.get $madeByHost) (i32.const 1)))
        (return (i32.add (global.get $seed) (global.get $madeByHost)))))
    (if (i32.ne (i32.load8_u offset=8 (i32.load (local.get $call))) (i32.const 70))
      (then
        (local.set $call (i32.load offset=8 (local.get $call)))
        (br $outwards))))
  (local.set $maker (i32.load (i32.load (local.get $call))))
  (local.set $prototype (i32.load offset=12 (local.get $maker)))
  ;; A closure made straight by Lua code: the OP_CLOSURE under way names its prototype.
  (if (i32.and (i32.eq (local.get $type) (i32.const 6))
               (i32.eq (local.get $call) (i32.load offset=20 (local.get $L))))
    (then
      (local.set $prototype
        (i32.load
          (i32.add
            (i32.load offset=56 (local.get $prototype))
            (i32.shl
              (i32.shr_u
                (i32.load (i32.sub (i32.load offset=16 (local.get $call)) (i32.const 4)))
                (i32.const 15))
              (i32.const 2)))))))
  (local.set $counter (i32.sub (local.get $prototype) (i32.const 4)))
  (i32.store (local.get $counter) (i32.add (i32.load (local.get $counter)) (i32.const 1)))
  (i32.add
    (i32.mul (i32.load (i32.sub (local.get $maker) (i32.const 4))) (i32.const 0x9e3779b1))
    (i32.load (local.get $counter))))

(func $stamp (param $L i32) (param $object i32) (param $type i32) (result i32)
  (i32.store (i32.sub (local.get $object) (i32.const 8)) (i32.shl (global.get $phase) (i32.const 30)))
  (i32.store (i32.sub (local.get $object) (i32.const 4))
    ;; Tables, functions, userdata and threads are types 5 to 8.
    (if (result i32)
      (i32.lt_u (i32.sub (i32.and (local.get $type) (i32.const 15)) (i32.const 5)) (i32.const 4))
      (then (call $nextId (local.get $L) (local.get $type)))
      (else (i32.const 0))))
  (if (i32.and (i32.eq (local.get $type) (i32.const 5)) (i32.eqz (global.get $phase)))
    (then (global.set $tables (i32.add (global.get $tables) (i32.const 1)))))
  (local.get $object))

(func $luaC_newobj (param $L i32) (param $type i32) (param $size i32) (result i32)
  (call $stamp
    (local.get $L)
    (call $stock.luaC_newobj (local.get $L) (local.get $type) (local.get $size))
    (local.get $type)))

(func $lua_newthread (param $L i32) (result i32)
  (call $stamp (local.get $L) (call $stock.lua_newthread (local.get $L)) (i32.const 8)))

;; Where a key belongs in a table: as in stock Lua, but by an object's id and not its address.
(func $mainpositionTV (param $table i32) (param $key i32) (result i32)
  (local $tag i32)
  (local.set $tag (i32.and (i32.load8_u offset=8 (local.get $key)) (i32.const 0x4f)))
  (if (i32.lt_u (local.get $tag) (i32.const 0x45))
    (then (return (call $stock.mainpositionTV (local.get $table) (local.get $key)))))
  (i32.add
    (i32.load offset=16 (local.get $table))
    (i32.mul
      (i32.rem_u
        (i32.load (i32.sub (i32.load (local.get $key)) (i32.const 4)))
        (i32.or
          (i32.sub (i32.shl (i32.const 1) (i32.load8_u offset=7 (local.get $table))) (i32.const 1))
          (i32.const 1)))
      (i32.const 24))))

;; Stock `#` leaves a hint in the table, which decides its next answer if the table has holes.
;; Dropping the hint keeps a `#` in draw() from changing a `#` in update().
(func $luaH_getn (param $table i32) (result i64)
  (local $flags i32) (local $limit i32) (local $length i64)
  (local.set $flags (i32.load8_u offset=6 (local.get $table)))
  (local.set $limit (i32.load offset=8 (local.get $table)))
  (local.set $length (call $stock.luaH_getn (local.get $table)))
  (i32.store8 offset=6 (local.get $table) (local.get $flags))
  (i32.store offset=8 (local.get $table) (local.get $limit))
  (local.get $length))

;; `tostring` and "%p" get a label in place of an address, and a string gets its length.
(func $lua_topointer (param $L i32) (param $index i32) (result i32)
  (local $pointer i32) (local $type i32)
  (local.set $pointer (call $stock.lua_topointer (local.get $L) (local.get $index)))
  (local.set $type (call $lua_type (local.get $L) (local.get $index)))
  (if (i32.eq (local.get $type) (i32.const 4))
    (then
      (return (i32.add (i32.wrap_i64 (call $lua_rawlen (local.get $L) (local.get $index)))
                       (i32.const 1)))))
  ;; Light userdata are labels already, and a light C function is its place in the function table.
  (if (i32.or (i32.eq (local.get $type) (i32.const 2)) (i32.lt_u (local.get $pointer) (i32.const 200)))
    (then (return (local.get $pointer))))
  ;; The only userdata are files and canvas objects, whose data lies 16 bytes in.
  (call $label
    (i32.sub (local.get $pointer)
             (select (i32.const 16) (i32.const 0) (i32.eq (local.get $type) (i32.const 7))))))

;; The one way for Lua code to get a light userdata, which as a key is placed by its value.
(func $lua_upvalueid (param $L i32) (param $index i32) (param $n i32) (result i32)
  (local $upvalue i32)
  (local.set $upvalue (call $stock.lua_upvalueid (local.get $L) (local.get $index) (local.get $n)))
  (if (i32.eqz (local.get $upvalue)) (then (return (i32.const 0))))
  (if (result i32) (call $lua_iscfunction (local.get $L) (local.get $index))
    (then
      (i32.add (i32.shl (call $lua_topointer (local.get $L) (local.get $index)) (i32.const 8))
               (i32.or (local.get $n) (i32.const 0x40000000))))
    (else (call $label (local.get $upvalue)))))

;; printf's floats. The sign of a NaN follows the processor, so every NaN prints as "nan".
(func $fmt_fp (param $file i32) (param $value f64) (param $width i32) (param $precision i32)
    (param $flags i32) (param $conversion i32) (result i32)
  (call $stock.fmt_fp
    (local.get $file)
    (select (f64.const nan) (local.get $value) (f64.ne (local.get $value) (local.get $value)))
    (local.get $width) (local.get $precision) (local.get $flags) (local.get $conversion)))
