// @ts-nocheck
// Written by scripts/write-libm.mjs with AssemblyScript 0.28.20. It is part of the file format.
/*! Math of AssemblyScript (Apache-2.0), from musl and Arm (MIT) */
var scratchBuffer = new ArrayBuffer(16), i32ScratchView = new Int32Array(scratchBuffer), f32ScratchView = new Float32Array(scratchBuffer), f64ScratchView = new Float64Array(scratchBuffer);
function wasm2js_scratch_load_i32(index) {
  return i32ScratchView[index];
}
function wasm2js_scratch_store_i32(index, value) {
  i32ScratchView[index] = value;
}
function wasm2js_scratch_load_f64() {
  return f64ScratchView[0];
}
function wasm2js_scratch_store_f64(value) {
  f64ScratchView[0] = value;
}
function wasm2js_trap() {
  throw new Error("abort");
}
function asmFunc(imports) {
  var Math_imul = Math.imul, Math_fround = Math.fround, Math_abs = Math.abs, Math_clz32 = Math.clz32, Math_min = Math.min, Math_max = Math.max, Math_floor = Math.floor, Math_ceil = Math.ceil, Math_trunc = Math.trunc, Math_sqrt = Math.sqrt, $lib_math_rempio2_y0 = 0, $lib_math_rempio2_y1 = 0;
  function $lib_math_NativeMath_expm1($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0, $8 = 0, $9 = 0, wasm2js_i32$0 = 0, wasm2js_i32$1 = 0, wasm2js_i32$2 = 0;
    if (wasm2js_scratch_store_f64(+$0), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $7 = $5 & 2147483647 | 0, $5 = $5 >>> 31 | 0, $7 >>> 0 >= 1078159482) {
      if ($0 != $0)
        return $0;
      if ($5)
        return -1;
      if ($0 > 709.782712893384)
        return $0 * 898846567431158e293;
    }
    if ($7 >>> 0 > 1071001154)
      wasm2js_scratch_store_f64(0.5), $9 = wasm2js_scratch_load_i32(1) | 0, $2 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$0), $6 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $2 | 0), wasm2js_scratch_store_i32(1, $9 & 2147483647 | 0 | ($6 & -2147483648 | 0) | 0 | 0), $2 = (wasm2js_i32$0 = 1 - ($5 << 1 | 0) | 0, wasm2js_i32$1 = ~~($0 * 1.4426950408889634 + +wasm2js_scratch_load_f64()), wasm2js_i32$2 = $7 >>> 0 < 1072734898, wasm2js_i32$2 ? wasm2js_i32$0 : wasm2js_i32$1), $1 = +($2 | 0), $0 = $0 - $1 * 0.6931471803691238, $3 = $0, $1 = $1 * 19082149292705877e-26, $0 = $0 - $1, $8 = $3 - $0 - $1;
    else if ($7 >>> 0 < 1016070144)
      return $0;
    return $4 = $0 * 0.5, $3 = $0 * $4, $1 = $3 * $3, $1 = $3 * -0.03333333333333313 + 1 + $1 * ($3 * -793650757867488e-19 + 0.0015873015872548146 + $1 * ($3 * -20109921818362437e-23 + 4008217827329362e-21)), $4 = 3 - $1 * $4, $1 = $3 * (($1 - $4) / (6 - $0 * $4)), $2 ? ($4 = $0 * ($1 - $8) - $8 - $3, ($2 | 0) == -1 ? ($0 - $4) * 0.5 + -0.5 : ($2 | 0) == 1 ? $0 < -0.25 ? ($4 - ($0 + 0.5)) * -2 : ($0 - $4) * 2 + 1 : ($5 = $2 + 1023 | 0, $6 = $5 << 20 | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $6 | 0), $1 = +wasm2js_scratch_load_f64(), ($2 | 0) < 0 | ($2 | 0) > 56 | 0 ? ($0 = $0 - $4 + 1, (($2 | 0) == 1024 ? ($0 + $0) * 898846567431158e293 : $0 * $1) + -1) : ($6 = (1023 - $2 | 0) << 20 | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $6 | 0), $3 = $0, $0 = +wasm2js_scratch_load_f64(), ($3 + (($2 | 0) < 20 ? 1 - $0 - $4 : 1 - ($4 + $0))) * $1))) : $0 - ($0 * $1 - $3);
  }
  function $lib_math_R($0) {
    return $0 * ($0 * ($0 * ($0 * ($0 * ($0 * 3479331075960212e-20 + 7915349942898145e-19) + -0.04005553450067941) + 0.20121253213486293) + -0.3255658186224009) + 0.16666666666666666) / ($0 * ($0 * ($0 * ($0 * 0.07703815055590194 + -0.6882839716054533) + 2.0209457602335057) + -2.403394911734414) + 1);
  }
  function $lib_math_NativeMath_log1p($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0, $8 = 0, $9 = 0;
    if ($3 = 1, wasm2js_scratch_store_f64(+$0), $1 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $1 >>> 31 | 0 | $1 >>> 0 < 1071284858 | 0) {
      if ($1 >>> 0 >= 3220176896)
        return $0 == -1 ? $0 / 0 : ($0 - $0) / 0;
      if (($1 << 1 | 0) >>> 0 < 2034237440)
        return $0;
      $1 >>> 0 <= 3218259652 ? ($3 = 0, $2 = $0) : $2 = 0;
    } else if ($1 >>> 0 >= 2146435072)
      return $0;
    return $3 && (wasm2js_scratch_store_f64(+($0 + 1)), $1 = wasm2js_scratch_load_i32(1) | 0, $7 = wasm2js_scratch_load_i32(0) | 0, $8 = $1 + 614242 | 0, $3 = ($8 >>> 20 | 0) - 1023 | 0, ($3 | 0) < 54 ? (wasm2js_scratch_store_i32(0, $7 | 0), wasm2js_scratch_store_i32(1, $1 | 0), $2 = +wasm2js_scratch_load_f64(), $0 = (($3 | 0) >= 2 ? 1 - ($2 - $0) : $0 - ($2 + -1)) / $2) : $0 = 0, $9 = $0, $1 = ($8 & 1048575 | 0) + 1072079006 | 0, wasm2js_scratch_store_i32(0, $7 | 0), wasm2js_scratch_store_i32(1, $1 | 0), $2 = +wasm2js_scratch_load_f64() + -1), $4 = $2 / ($2 + 2), $5 = $4 * $4, $0 = $5 * $5, $6 = $4, $4 = $2 * 0.5 * $2, $6 = $6 * ($4 + ($5 * ($0 * ($0 * ($0 * 0.14798198605116586 + 0.1818357216161805) + 0.2857142874366239) + 0.6666666666666735) + $0 * ($0 * ($0 * 0.15313837699209373 + 0.22222198432149784) + 0.3999999999940942))), $0 = +($3 | 0), $6 + ($0 * 19082149292705877e-26 + $9) - $4 + $2 + $0 * 0.6931471803691238;
  }
  function $lib_math_NativeMath_log($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0, $8 = 0;
    if (wasm2js_scratch_store_f64(+$0), $1 = wasm2js_scratch_load_i32(1) | 0, $2 = wasm2js_scratch_load_i32(0) | 0, $3 = $1 >>> 31 | 0, $3 | $1 >>> 0 < 1048576 | 0) {
      if (!($1 << 1 | 0 | ($2 >>> 31 | 0) | 0 | ($2 << 1 | 0) | 0))
        return -1 / ($0 * $0);
      if ($3)
        return ($0 - $0) / 0;
      $8 = -54, wasm2js_scratch_store_f64(+($0 * 18014398509481984)), $1 = wasm2js_scratch_load_i32(1) | 0, $2 = wasm2js_scratch_load_i32(0) | 0;
    } else {
      if ($1 >>> 0 >= 2146435072)
        return $0;
      if (!$2 & ($1 | 0) == 1072693248 | 0)
        return 0;
    }
    return wasm2js_scratch_store_i32(0, $2 | 0), $3 = $1 + 614242 | 0, wasm2js_scratch_store_i32(1, ($3 & 1048575 | 0) + 1072079006 | 0 | 0), $4 = +wasm2js_scratch_load_f64() + -1, $7 = $4 * 0.5 * $4, $5 = $4 / ($4 + 2), $6 = $5 * $5, $0 = $6 * $6, $5 = $5 * ($7 + ($6 * ($0 * ($0 * ($0 * 0.14798198605116586 + 0.1818357216161805) + 0.2857142874366239) + 0.6666666666666735) + $0 * ($0 * ($0 * 0.15313837699209373 + 0.22222198432149784) + 0.3999999999940942))), $0 = +($8 + (($3 >> 20 | 0) - 1023 | 0) | 0 | 0), $5 + $0 * 19082149292705877e-26 - $7 + $4 + $0 * 0.6931471803691238;
  }
  function $lib_math_NativeMath_exp($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0, $8 = 0;
    if (wasm2js_scratch_store_f64(+$0), $1 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $4 = $1 >>> 31 | 0, $1 = $1 & 2147483647 | 0, $1 >>> 0 >= 1082532651) {
      if ($0 != $0)
        return $0;
      if ($0 > 709.782712893384)
        return $0 * 898846567431158e293;
      if ($0 < -745.1332191019411)
        return 0;
    }
    if ($1 >>> 0 > 1071001154)
      $1 >>> 0 >= 1072734898 ? (wasm2js_scratch_store_f64(0.5), $2 = wasm2js_scratch_load_i32(1) | 0, $1 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$0), $4 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $1 | 0), wasm2js_scratch_store_i32(1, $2 & 2147483647 | 0 | ($4 & -2147483648 | 0) | 0 | 0), $2 = ~~($0 * 1.4426950408889634 + +wasm2js_scratch_load_f64())) : $2 = 1 - ($4 << 1 | 0) | 0, $5 = $0 - +($2 | 0) * 0.6931471803691238, $6 = +($2 | 0) * 19082149292705877e-26, $0 = $5 - $6;
    else {
      if ($1 >>> 0 <= 1043333120)
        return $0 + 1;
      $5 = $0;
    }
    return $3 = $0 * $0, $7 = $3 * $3, $8 = $0, $0 = $0 - ($3 * 0.16666666666666602 + $7 * ($3 * 6613756321437934e-20 + -0.0027777777777015593 + $7 * ($3 * 41381367970572385e-24 + -16533902205465252e-22))), $0 = $8 * $0 / (2 - $0) - $6 + $5 + 1, $2 && ($0 = $lib_math_NativeMath_scalbn($0, $2)), $0;
  }
  function $lib_math_NativeMath_atan($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0;
    if ($6 = $0, wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $2 = $2 & 2147483647 | 0, $2 >>> 0 >= 1141899264)
      return $0 != $0 ? $0 : (wasm2js_scratch_store_f64(1.5707963267948966), $2 = wasm2js_scratch_load_i32(1) | 0, $3 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$6), $4 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $3 | 0), wasm2js_scratch_store_i32(1, $2 & 2147483647 | 0 | ($4 & -2147483648 | 0) | 0 | 0), +wasm2js_scratch_load_f64());
    if ($2 >>> 0 < 1071382528) {
      if ($2 >>> 0 < 1044381696)
        return $0;
      $3 = -1;
    } else
      $0 = Math_abs($0), $2 >>> 0 < 1072889856 ? $2 >>> 0 < 1072037888 ? $0 = ($0 + $0 + -1) / ($0 + 2) : ($3 = 1, $0 = ($0 + -1) / ($0 + 1)) : $2 >>> 0 < 1073971200 ? ($3 = 2, $0 = ($0 + -1.5) / ($0 * 1.5 + 1)) : ($3 = 3, $0 = -1 / $0);
    if ($5 = $0 * $0, $1 = $5 * $5, $1 = $0 * ($5 * ($1 * ($1 * ($1 * ($1 * ($1 * 0.016285820115365782 + 0.049768779946159324) + 0.06661073137387531) + 0.09090887133436507) + 0.14285714272503466) + 0.3333333333333293) + $1 * ($1 * ($1 * ($1 * ($1 * -0.036531572744216916 + -0.058335701337905735) + -0.0769187620504483) + -0.11111110405462356) + -0.19999999999876483)), ($3 | 0) < 0)
      return $0 - $1;
    block5: {
      block3:
        switch ($3 | 0) {
          default:
            wasm2js_trap();
          case 0:
            $0 = 0.4636476090008061 - ($1 + -22698777452961687e-33 - $0);
            break block5;
          case 1:
            $0 = 0.7853981633974483 - ($1 + -3061616997868383e-32 - $0);
            break block5;
          case 2:
            $0 = 0.982793723247329 - ($1 + -13903311031230998e-33 - $0);
            break block5;
          case 3:
            break block3;
        }
      $0 = 1.5707963267948966 - ($1 + -6123233995736766e-32 - $0);
    }
    return wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, $3 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$6), $4 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $3 | 0), wasm2js_scratch_store_i32(1, $2 & 2147483647 | 0 | ($4 & -2147483648 | 0) | 0 | 0), +wasm2js_scratch_load_f64();
  }
  function $lib_math_NativeMath_scalbn($0, $1) {
    return ($1 | 0) > 1023 ? ($0 = $0 * 898846567431158e293, $1 = $1 - 1023 | 0, ($1 | 0) > 1023 && ($1 = $1 - 1023 | 0, $1 = ($1 | 0) >= 1023 ? 1023 : $1, $0 = $0 * 898846567431158e293)) : ($1 | 0) < -1022 && ($0 = $0 * 2004168360008973e-307, $1 = $1 + 969 | 0, ($1 | 0) < -1022 && ($1 = $1 + 969 | 0, $1 = ($1 | 0) <= -1022 ? -1022 : $1, $0 = $0 * 2004168360008973e-307)), $1 = $1 + 1023 | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $1 << 20 | 0 | 0), $0 * +wasm2js_scratch_load_f64();
  }
  function $lib_math_NativeMath_sin($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0;
    if (wasm2js_scratch_store_f64(+$0), $4 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $5 = $4 & 2147483647 | 0, $5 >>> 0 <= 1072243195)
      return $5 >>> 0 < 1045430272 ? $0 : ($1 = $0 * $0, $0 + $1 * $0 * ($1 * ($1 * ($1 * 27557313707070068e-22 + -1984126982985795e-19) + 0.00833333333332249 + $1 * ($1 * $1) * ($1 * 158969099521155e-24 + -25050760253406863e-24)) + -0.16666666666666632));
    if ($5 >>> 0 >= 2146435072)
      return $0 - $0;
    block: {
      if ($4 = $4 & 2147483647 | 0, $4 >>> 0 < 1094263291) {
        $1 = __wasm_nearest_f64($0 * 0.6366197723675814), $0 = $0 - $1 * 1.5707963267341256, $2 = $1 * 6077100506506192e-26, $3 = $0 - $2, wasm2js_scratch_store_f64(+$3), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $4 = $4 >>> 20 | 0, ($4 - (($5 >>> 20 | 0) & 2047 | 0) | 0) >>> 0 > 16 && ($3 = $0, $2 = $1 * 6077100506303966e-26, $0 = $0 - $2, $2 = $1 * 20222662487959506e-37 - ($3 - $0 - $2), $3 = $0 - $2, wasm2js_scratch_store_f64(+$3), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, ($4 - (($5 >>> 20 | 0) & 2047 | 0) | 0) >>> 0 > 49 && ($3 = $0, $2 = $1 * 20222662487111665e-37, $0 = $0 - $2, $2 = $1 * 84784276603689e-45 - ($3 - $0 - $2), $3 = $0 - $2)), $lib_math_rempio2_y0 = $3, $lib_math_rempio2_y1 = $0 - $3 - $2, $4 = ~~$1;
        break block;
      }
      wasm2js_trap();
    }
    return $1 = $lib_math_rempio2_y0, $2 = $lib_math_rempio2_y1, $4 & 1 | 0 ? ($0 = $1 * $1, $3 = $0 * $0, $6 = $0 * 0.5, $7 = 1 - $6, $0 = $7 + (1 - $7 - $6 + ($0 * ($0 * ($0 * ($0 * 2480158728947673e-20 + -0.001388888888887411) + 0.0416666666666666) + $3 * $3 * ($0 * ($0 * -11359647557788195e-27 + 2087572321298175e-24) + -27557314351390663e-23)) - $1 * $2))) : ($0 = $1 * $1, $3 = $0 * $1, $0 = $1 - ($0 * ($2 * 0.5 - $3 * ($0 * ($0 * 27557313707070068e-22 + -1984126982985795e-19) + 0.00833333333332249 + $0 * ($0 * $0) * ($0 * 158969099521155e-24 + -25050760253406863e-24))) - $2 - $3 * -0.16666666666666632)), $4 & 2 | 0 ? -$0 : $0;
  }
  function $lib_math_NativeMath_pow($0, $1) {
    var $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0, $8 = 0, $9 = 0, $10 = 0, $11 = 0, $12 = 0, $13 = 0, $14 = 0, $15 = 0, $16 = 0, $17 = 0, $18 = 0, $19 = 0, $20 = 0;
    if (Math_abs($1) <= 2) {
      if ($1 == 2)
        return $0 * $0;
      if ($1 == 0.5)
        return $0 != -1 / 0 ? Math_abs(Math_sqrt($0)) : 1 / 0;
      if ($1 == -1)
        return 1 / $0;
      if ($1 == 1)
        return $0;
      if ($1 == 0)
        return 1;
    }
    if (wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, $16 = wasm2js_scratch_load_i32(0) | 0, $12 = $2, $2 = $2 & 2147483647 | 0, wasm2js_scratch_store_f64(+$1), $3 = wasm2js_scratch_load_i32(1) | 0, $15 = wasm2js_scratch_load_i32(0) | 0, $5 = $3, $8 = $3 & 2147483647 | 0, !($15 | $8 | 0))
      return 1;
    if (($8 | 0) == 2146435072 & ($15 | 0) != 0 | 0 | (($2 | 0) == 2146435072 & ($16 | 0) != 0 | 0 | ($2 | 0) > 2146435072 | 0 | $8 >>> 0 > 2146435072 | 0) | 0)
      return $0 + $1;
    if (($12 | 0) < 0 ? $8 >>> 0 >= 1128267776 ? $3 = 2 : $8 >>> 0 >= 1072693248 ? ($3 = ($8 >>> 20 | 0) - 1023 | 0, $13 = ($3 | 0) > 20, $3 = ($13 ? 52 : 20) - $3 | 0, $13 = $13 ? $15 : $8, $19 = $13 >>> $3 | 0, $3 = ($19 << $3 | 0 | 0) == ($13 | 0) ? 2 - ($19 & 1 | 0) | 0 : 0) : $3 = 0 : $3 = 0, !$15) {
      if (($8 | 0) == 2146435072)
        return $2 - 1072693248 | 0 | $16 | 0 ? ($3 = ($5 | 0) >= 0, $0 = ($2 | 0) >= 1072693248 ? $3 ? $1 : 0 : $3 ? 0 : -$1) : $0 = NaN, $0;
      if (($8 | 0) == 1072693248)
        return ($5 | 0) >= 0 ? $0 : 1 / $0;
      if (($5 | 0) == 1073741824)
        return $0 * $0;
      if (($5 | 0) == 1071644672 & ($12 | 0) >= 0 | 0)
        return Math_sqrt($0);
    }
    if ($4 = Math_abs($0), !$16 & (!$2 | ($2 | 0) == 2146435072 | 0 | ($2 | 0) == 1072693248 | 0) | 0)
      return $0 = ($5 | 0) < 0 ? 1 / $4 : $4, ($12 | 0) < 0 && ($2 - 1072693248 | 0 | $3 | 0 ? $0 = ($3 | 0) == 1 ? -$0 : $0 : ($0 = $0 - $0, $0 = $0 / $0)), $0;
    if (($12 | 0) < 0) {
      if (!$3)
        return $0 = $0 - $0, $0 / $0;
      $11 = ($3 | 0) == 1 ? -1 : 1;
    } else
      $11 = 1;
    if ($8 >>> 0 > 1105199104) {
      if ($8 >>> 0 > 1139802112) {
        if (($2 | 0) <= 1072693247)
          return ($5 | 0) < 0 ? 1 / 0 : 0;
        if (($2 | 0) >= 1072693248)
          return ($5 | 0) > 0 ? 1 / 0 : 0;
      }
      if (($2 | 0) < 1072693247)
        return ($5 | 0) < 0 ? $11 * 1e300 * 1e300 : $11 * 1e-300 * 1e-300;
      if (($2 | 0) > 1072693248)
        return ($5 | 0) > 0 ? $11 * 1e300 * 1e300 : $11 * 1e-300 * 1e-300;
      $0 = $4 + -1, $4 = $0 * 1.4426950216293335, $0 = $0 * 19259629911266175e-24 - $0 * $0 * (0.5 - $0 * (0.3333333333333333 - $0 * 0.25)) * 1.4426950408889634, wasm2js_scratch_store_f64(+($4 + $0)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $9 = $0, $0 = +wasm2js_scratch_load_f64(), $4 = $9 - ($0 - $4);
    } else
      ($2 | 0) < 1048576 && ($4 = $4 * 9007199254740992, wasm2js_scratch_store_f64(+$4), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $10 = -53), $10 = $10 + (($2 >> 20 | 0) - 1023 | 0) | 0, $3 = $2 & 1048575 | 0, $2 = $3 | 1072693248 | 0, $3 >>> 0 <= 235662 ? $3 = 0 : $3 >>> 0 < 767610 ? $3 = 1 : ($10 = $10 + 1 | 0, $2 = $2 + -1048576 | 0, $3 = 0), wasm2js_scratch_store_f64(+$4), wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_store_i32(0, wasm2js_scratch_load_i32(0) | 0 | 0), wasm2js_scratch_store_i32(1, $2 | 0), $17 = +wasm2js_scratch_load_f64(), $18 = $3 ? 1.5 : 1, $4 = $17 - $18, $6 = 1 / ($17 + $18), $14 = $4 * $6, wasm2js_scratch_store_f64(+$14), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $5 | 0), $0 = +wasm2js_scratch_load_f64(), $20 = $0 * $0, $2 = (($2 >> 1 | 0 | 536870912 | 0) + 524288 | 0) + ($3 << 18 | 0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $7 = $14 * $14, $9 = $4, $4 = +wasm2js_scratch_load_f64(), $4 = $6 * ($9 - $0 * $4 - $0 * ($17 - ($4 - $18))), $6 = $7 * $7 * ($7 * ($7 * ($7 * ($7 * ($7 * 0.20697501780033842 + 0.23066074577556175) + 0.272728123808534) + 0.33333332981837743) + 0.4285714285785502) + 0.5999999999999946) + $4 * ($0 + $14), wasm2js_scratch_store_f64(+($20 + 3 + $6)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $9 = $0, $0 = +wasm2js_scratch_load_f64(), $7 = $9 * $0, $4 = $4 * $0 + ($6 - ($0 + -3 - $20)) * $14, wasm2js_scratch_store_f64(+($7 + $4)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $0 = +wasm2js_scratch_load_f64(), $6 = $0 * 0.9617967009544373, $0 = $0 * -7028461650952758e-24 + ($4 - ($0 - $7)) * 0.9617966939259756 + ($3 ? 1350039202129749e-23 : 0), $4 = $3 ? 0.5849624872207642 : 0, $7 = +($10 | 0), wasm2js_scratch_store_f64(+($6 + $0 + $4 + $7)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $9 = $0, $0 = +wasm2js_scratch_load_f64(), $4 = $9 - ($0 - $7 - $4 - $6);
    wasm2js_scratch_store_f64(+$1), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $6 = +wasm2js_scratch_load_f64(), $1 = ($1 - $6) * $0 + $1 * $4, $0 = $6 * $0, $4 = $1 + $0, wasm2js_scratch_store_f64(+$4), $2 = wasm2js_scratch_load_i32(1) | 0, $3 = wasm2js_scratch_load_i32(0) | 0;
    block1: {
      block: {
        if (($2 | 0) >= 1083179008) {
          if ($2 - 1083179008 | 0 | $3 | 0 | $1 + 8008566259537294e-32 > $4 - $0 | 0)
            break block;
        } else if ($2 + 1064252416 | 0 | $3 | 0 | $1 <= $4 - $0 | 0 && ($2 & 2147483647 | 0) >>> 0 >= 1083231232)
          break block1;
        return $3 = $2 & 2147483647 | 0, $5 = ($3 >>> 20 | 0) - 1023 | 0, $10 = 0, $3 >>> 0 > 1071644672 && ($3 = $2 + (1048576 >> ($5 + 1 | 0) | 0) | 0, $5 = (($3 & 2147483647 | 0) >>> 20 | 0) - 1023 | 0, $12 = ($3 & 1048575 | 0 | 1048576 | 0) >> (20 - $5 | 0) | 0, $10 = ($2 | 0) < 0 ? 0 - $12 | 0 : $12, $2 = ((1048575 >> $5 | 0) ^ -1 | 0) & $3 | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $0 = $0 - +wasm2js_scratch_load_f64()), wasm2js_scratch_store_f64(+($1 + $0)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $4 = +wasm2js_scratch_load_f64(), $6 = $4 * 0.6931471824645996, $4 = ($1 - ($4 - $0)) * 0.6931471805599453 + $4 * -1904654299957768e-24, $0 = $6 + $4, $1 = $0 * $0, $1 = $0 - $1 * ($1 * ($1 * ($1 * ($1 * 41381367970572385e-24 + -16533902205465252e-22) + 6613756321437934e-20) + -0.0027777777777015593) + 0.16666666666666602), $9 = $0 * $1 / ($1 + -2), $1 = $4 - ($0 - $6), $0 = 1 - ($9 - ($1 + $0 * $1) - $0), wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $2 = $2 + ($10 << 20 | 0) | 0, ($2 >> 20 | 0 | 0) <= 0 ? $0 = $lib_math_NativeMath_scalbn($0, $10) : (wasm2js_scratch_store_f64(+$0), wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_store_i32(0, wasm2js_scratch_load_i32(0) | 0 | 0), wasm2js_scratch_store_i32(1, $2 | 0), $0 = +wasm2js_scratch_load_f64()), $11 * $0;
      }
      return $11 * 1e300 * 1e300;
    }
    return $11 * 1e-300 * 1e-300;
  }
  function $lib_math_NativeMath_log2($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0, $8 = 0, $9 = 0;
    if (wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, $6 = wasm2js_scratch_load_i32(0) | 0, $7 = $2 >>> 31 | 0, $7 | $2 >>> 0 < 1048576 | 0) {
      if (!($2 << 1 | 0 | ($6 >>> 31 | 0) | 0 | ($6 << 1 | 0) | 0))
        return -1 / ($0 * $0);
      if ($7)
        return ($0 - $0) / 0;
      $8 = -54, wasm2js_scratch_store_f64(+($0 * 18014398509481984)), $2 = wasm2js_scratch_load_i32(1) | 0, $6 = wasm2js_scratch_load_i32(0) | 0;
    } else {
      if ($2 >>> 0 >= 2146435072)
        return $0;
      if (!$6 & ($2 | 0) == 1072693248 | 0)
        return 0;
    }
    return wasm2js_scratch_store_i32(0, $6 | 0), $7 = $2 + 614242 | 0, wasm2js_scratch_store_i32(1, ($7 & 1048575 | 0) + 1072079006 | 0 | 0), $1 = +wasm2js_scratch_load_f64() + -1, $3 = $1 * 0.5 * $1, $4 = $1 / ($1 + 2), $5 = $4 * $4, $0 = $5 * $5, wasm2js_scratch_store_f64(+($1 - $3)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $9 = $1, $1 = +wasm2js_scratch_load_f64(), $0 = $9 - $1 - $3 + $4 * ($3 + ($5 * ($0 * ($0 * ($0 * 0.14798198605116586 + 0.1818357216161805) + 0.2857142874366239) + 0.6666666666666735) + $0 * ($0 * ($0 * 0.15313837699209373 + 0.22222198432149784) + 0.3999999999940942))), $4 = +($8 + (($7 >>> 20 | 0) - 1023 | 0) | 0 | 0), $5 = $1 * 1.4426950407214463, $3 = $4 + $5, ($0 + $1) * 16751713164886512e-26 + $0 * 1.4426950407214463 + ($4 - $3 + $5) + $3;
  }
  function $lib_math_NativeMath_log10($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0, $8 = 0, $9 = 0;
    if (wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, $6 = wasm2js_scratch_load_i32(0) | 0, $7 = $2 >>> 31 | 0, $7 | $2 >>> 0 < 1048576 | 0) {
      if (!($2 << 1 | 0 | ($6 >>> 31 | 0) | 0 | ($6 << 1 | 0) | 0))
        return -1 / ($0 * $0);
      if ($7)
        return ($0 - $0) / 0;
      $9 = -54, wasm2js_scratch_store_f64(+($0 * 18014398509481984)), $2 = wasm2js_scratch_load_i32(1) | 0, $6 = wasm2js_scratch_load_i32(0) | 0;
    } else {
      if ($2 >>> 0 >= 2146435072)
        return $0;
      if (!$6 & ($2 | 0) == 1072693248 | 0)
        return 0;
    }
    return wasm2js_scratch_store_i32(0, $6 | 0), $7 = $2 + 614242 | 0, wasm2js_scratch_store_i32(1, ($7 & 1048575 | 0) + 1072079006 | 0 | 0), $1 = +wasm2js_scratch_load_f64() + -1, $3 = $1 * 0.5 * $1, $4 = $1 / ($1 + 2), $5 = $4 * $4, $0 = $5 * $5, wasm2js_scratch_store_f64(+($1 - $3)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $8 = $1, $1 = +wasm2js_scratch_load_f64(), $0 = $8 - $1 - $3 + $4 * ($3 + ($5 * ($0 * ($0 * ($0 * 0.14798198605116586 + 0.1818357216161805) + 0.2857142874366239) + 0.6666666666666735) + $0 * ($0 * ($0 * 0.15313837699209373 + 0.22222198432149784) + 0.3999999999940942))), $4 = +($9 + (($7 >>> 20 | 0) - 1023 | 0) | 0 | 0), $5 = $4 * 0.30102999566361177, $8 = $1 * 0.4342944818781689, $3 = $5 + $8, $4 * 3694239077158931e-28 + ($0 + $1) * 25082946711645275e-27 + $0 * 0.4342944818781689 + ($5 - $3 + $8) + $3;
  }
  function $lib_math_NativeMath_cos($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0, $7 = 0;
    if (wasm2js_scratch_store_f64(+$0), $4 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $5 = $4 & 2147483647 | 0, $5 >>> 0 <= 1072243195)
      return $5 >>> 0 < 1044816030 ? 1 : ($1 = $0 * $0, $2 = $1 * $1, $3 = $1 * 0.5, $6 = 1 - $3, $6 + (1 - $6 - $3 + ($1 * ($1 * ($1 * ($1 * 2480158728947673e-20 + -0.001388888888887411) + 0.0416666666666666) + $2 * $2 * ($1 * ($1 * -11359647557788195e-27 + 2087572321298175e-24) + -27557314351390663e-23)) - $0 * 0)));
    if ($5 >>> 0 >= 2146435072)
      return $0 - $0;
    block: {
      if ($4 = $4 & 2147483647 | 0, $4 >>> 0 < 1094263291) {
        $1 = __wasm_nearest_f64($0 * 0.6366197723675814), $0 = $0 - $1 * 1.5707963267341256, $2 = $1 * 6077100506506192e-26, $3 = $0 - $2, wasm2js_scratch_store_f64(+$3), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $4 = $4 >>> 20 | 0, ($4 - (($5 >>> 20 | 0) & 2047 | 0) | 0) >>> 0 > 16 && ($3 = $0, $2 = $1 * 6077100506303966e-26, $0 = $0 - $2, $2 = $1 * 20222662487959506e-37 - ($3 - $0 - $2), $3 = $0 - $2, wasm2js_scratch_store_f64(+$3), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, ($4 - (($5 >>> 20 | 0) & 2047 | 0) | 0) >>> 0 > 49 && ($3 = $0, $2 = $1 * 20222662487111665e-37, $0 = $0 - $2, $2 = $1 * 84784276603689e-45 - ($3 - $0 - $2), $3 = $0 - $2)), $lib_math_rempio2_y0 = $3, $lib_math_rempio2_y1 = $0 - $3 - $2, $4 = ~~$1;
        break block;
      }
      wasm2js_trap();
    }
    return $1 = $lib_math_rempio2_y0, $2 = $lib_math_rempio2_y1, $4 & 1 | 0 ? ($0 = $1 * $1, $3 = $0 * $1, $0 = $1 - ($0 * ($2 * 0.5 - $3 * ($0 * ($0 * 27557313707070068e-22 + -1984126982985795e-19) + 0.00833333333332249 + $0 * ($0 * $0) * ($0 * 158969099521155e-24 + -25050760253406863e-24))) - $2 - $3 * -0.16666666666666632)) : ($0 = $1 * $1, $3 = $0 * $0, $6 = $0 * 0.5, $7 = 1 - $6, $0 = $7 + (1 - $7 - $6 + ($0 * ($0 * ($0 * ($0 * 2480158728947673e-20 + -0.001388888888887411) + 0.0416666666666666) + $3 * $3 * ($0 * ($0 * -11359647557788195e-27 + 2087572321298175e-24) + -27557314351390663e-23)) - $1 * $2))), ($4 + 1 | 0) & 2 | 0 ? -$0 : $0;
  }
  function $lib_math_NativeMath_cbrt($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0;
    if (wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $1 = $2 & 2147483647 | 0, $1 >>> 0 >= 2146435072)
      return $0 + $0;
    if ($1 >>> 0 < 1048576) {
      if (wasm2js_scratch_store_f64(+($0 * 18014398509481984)), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $1 = $2 & 2147483647 | 0, !$1)
        return $0;
      $1 = (($1 >>> 0) / 3 | 0) + 696219795 | 0;
    } else
      $1 = (($1 >>> 0) / 3 | 0) + 715094163 | 0;
    return $2 = $2 & -2147483648 | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $1 | $2 | 0 | 0), $4 = +wasm2js_scratch_load_f64(), $3 = $4 * $4 * ($4 / $0), wasm2js_scratch_store_f64(+($4 * ($3 * ($3 * 1.6214297201053545 + -1.8849797954337717) + 1.87595182427177 + $3 * $3 * $3 * ($3 * 0.14599619288661245 + -0.758397934778766)))), $2 = wasm2js_scratch_load_i32(1) | 0, $1 = (wasm2js_scratch_load_i32(0) | 0) - -2147483648 | 0, $2 = $1 >>> 0 < 2147483648 ? $2 + 1 | 0 : $2, wasm2js_scratch_store_i32(0, $1 & -1073741824 | 0 | 0), wasm2js_scratch_store_i32(1, $2 | 0), $3 = $0, $0 = +wasm2js_scratch_load_f64(), $3 = $3 / ($0 * $0), $0 + $0 * (($3 - $0) / ($0 + $0 + $3));
  }
  function $lib_math_NativeMath_atan2($0, $1) {
    var $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0;
    if ($0 != $0 | $1 != $1 | 0)
      return $1 + $0;
    if (wasm2js_scratch_store_f64(+$0), $3 = wasm2js_scratch_load_i32(1) | 0, $6 = wasm2js_scratch_load_i32(0) | 0, $4 = $3, wasm2js_scratch_store_f64(+$1), $3 = wasm2js_scratch_load_i32(1) | 0, $5 = wasm2js_scratch_load_i32(0) | 0, !($3 - 1072693248 | 0 | $5 | 0))
      return $lib_math_NativeMath_atan($0);
    if ($2 = ($3 >>> 30 | 0) & 2 | 0 | ($4 >>> 31 | 0) | 0, $4 = $4 & 2147483647 | 0, !($4 | $6 | 0))
      block2: {
        block1: {
          block: {
            if (!(!$2 | ($2 | 0) == 1 | 0)) {
              if (($2 | 0) == 2)
                break block;
              if (($2 | 0) == 3)
                break block1;
              break block2;
            }
            return $0;
          }
          return 3.141592653589793;
        }
        return -3.141592653589793;
      }
    block3: {
      if ($3 = $3 & 2147483647 | 0, !($3 | $5 | 0))
        break block3;
      if (($3 | 0) == 2146435072)
        return ($4 | 0) == 2146435072 ? ($0 = $2 & 2 | 0 ? 2.356194490192345 : 0.7853981633974483, $0 = $2 & 1 | 0 ? -$0 : $0) : ($0 = $2 & 2 | 0 ? 3.141592653589793 : 0, $0 = $2 & 1 | 0 ? -$0 : $0), $0;
      if (($4 | 0) == 2146435072 | ($3 + 67108864 | 0) >>> 0 < $4 >>> 0 | 0)
        break block3;
      $2 & 2 | 0 && ($4 + 67108864 | 0) >>> 0 < $3 >>> 0 ? $0 = 0 : $0 = $lib_math_NativeMath_atan(Math_abs($0 / $1));
      block8:
        switch ($2 | 0) {
          case 0:
            return $0;
          case 1:
            return -$0;
          case 2:
            return 3.141592653589793 - ($0 + -12246467991473532e-32);
          case 3:
            return $0 + -12246467991473532e-32 + -3.141592653589793;
          default:
            break block8;
        }
      wasm2js_trap();
    }
    return $2 & 1 | 0 ? -1.5707963267948966 : 1.5707963267948966;
  }
  function $lib_math_NativeMath_asin($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0;
    return wasm2js_scratch_store_f64(+$0), $3 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $2 = $3 & 2147483647 | 0, $2 >>> 0 >= 1072693248 ? (wasm2js_scratch_store_f64(+$0), wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0 | ($2 - 1072693248 | 0) | 0 ? 0 / ($0 - $0) : $0 * 1.5707963267948966 + 752316384526264e-51) : $2 >>> 0 < 1071644672 ? $2 >>> 0 < 1045430272 & $2 >>> 0 >= 1048576 | 0 ? $0 : $0 + $0 * $lib_math_R($0 * $0) : ($1 = 0.5 - Math_abs($0) * 0.5, $0 = Math_sqrt($1), $4 = $lib_math_R($1), $2 >>> 0 >= 1072640819 ? $0 = 1.5707963267948966 - (($0 + $0 * $4) * 2 + -6123233995736766e-32) : (wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $5 = $1, $1 = +wasm2js_scratch_load_f64(), $0 = 0.7853981633974483 - (($0 + $0) * $4 - (6123233995736766e-32 - ($5 - $1 * $1) / ($0 + $1) * 2) - (0.7853981633974483 - ($1 + $1)))), ($3 | 0) < 0 ? -$0 : $0);
  }
  function $lib_math_NativeMath_acos($0) {
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0;
    return wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $3 = $2 & 2147483647 | 0, $3 >>> 0 >= 1072693248 ? (wasm2js_scratch_store_f64(+$0), wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0 | ($3 - 1072693248 | 0) | 0 ? 0 / ($0 - $0) : ($2 | 0) < 0 ? 3.141592653589793 : 0) : $3 >>> 0 < 1071644672 ? $3 >>> 0 <= 1012924416 ? 1.5707963267948966 : 1.5707963267948966 - ($0 - (6123233995736766e-32 - $0 * $lib_math_R($0 * $0))) : ($2 | 0) < 0 ? ($0 = $0 * 0.5 + 0.5, $1 = Math_sqrt($0), (1.5707963267948966 - ($1 + ($lib_math_R($0) * $1 + -6123233995736766e-32))) * 2) : ($1 = 0.5 - $0 * 0.5, $4 = Math_sqrt($1), wasm2js_scratch_store_f64(+$4), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, 0), wasm2js_scratch_store_i32(1, $2 | 0), $0 = +wasm2js_scratch_load_f64(), ($0 + ($lib_math_R($1) * $4 + ($1 - $0 * $0) / ($4 + $0))) * 2);
  }
  function input_tanh($0) {
    $0 = +$0;
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0;
    return wasm2js_scratch_store_f64(+$0), $2 = (wasm2js_scratch_load_i32(1) | 0) & 2147483647 | 0, wasm2js_scratch_store_i32(0, wasm2js_scratch_load_i32(0) | 0 | 0), wasm2js_scratch_store_i32(1, $2 | 0), $1 = +wasm2js_scratch_load_f64(), $2 >>> 0 > 1071748074 ? $2 >>> 0 > 1077149696 ? $1 = 1 - 0 / $1 : $1 = 1 - 2 / ($lib_math_NativeMath_expm1($1 + $1) + 2) : $2 >>> 0 > 1070618798 ? ($1 = $lib_math_NativeMath_expm1($1 + $1), $1 = $1 / ($1 + 2)) : $2 >>> 0 >= 1048576 && ($1 = $lib_math_NativeMath_expm1($1 * -2), $1 = -$1 / ($1 + 2)), wasm2js_scratch_store_f64(+$1), $2 = wasm2js_scratch_load_i32(1) | 0, $3 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$0), $4 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $3 | 0), wasm2js_scratch_store_i32(1, $2 & 2147483647 | 0 | ($4 & -2147483648 | 0) | 0 | 0), + +wasm2js_scratch_load_f64();
  }
  function input_sinh($0) {
    $0 = +$0;
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0, $6 = 0;
    wasm2js_scratch_store_f64(+$0), $2 = (wasm2js_scratch_load_i32(1) | 0) & 2147483647 | 0, wasm2js_scratch_store_i32(0, wasm2js_scratch_load_i32(0) | 0 | 0), wasm2js_scratch_store_i32(1, $2 | 0), $1 = +wasm2js_scratch_load_f64(), wasm2js_scratch_store_f64(0.5), $4 = wasm2js_scratch_load_i32(1) | 0, $5 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$0), $6 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $5 | 0), wasm2js_scratch_store_i32(1, $4 & 2147483647 | 0 | ($6 & -2147483648 | 0) | 0 | 0), $3 = +wasm2js_scratch_load_f64();
    block: {
      if ($2 >>> 0 < 1082535490) {
        if ($1 = $lib_math_NativeMath_expm1($1), $2 >>> 0 < 1072693248) {
          if ($2 >>> 0 < 1045430272)
            break block;
          $0 = $3 * ($1 + $1 - $1 * $1 / ($1 + 1));
          break block;
        }
        $0 = $3 * ($1 + $1 / ($1 + 1));
        break block;
      }
      $0 = $lib_math_NativeMath_exp($1 + -1416.0996898839683) * (($3 + $3) * 2247116418577895e292) * 2247116418577895e292;
    }
    return +$0;
  }
  function input_sin($0) {
    return $0 = +$0, +$lib_math_NativeMath_sin($0);
  }
  function input_pow($0, $1) {
    return $0 = +$0, $1 = +$1, +$lib_math_NativeMath_pow($0, $1);
  }
  function input_log2($0) {
    return $0 = +$0, +$lib_math_NativeMath_log2($0);
  }
  function input_log1p($0) {
    return $0 = +$0, +$lib_math_NativeMath_log1p($0);
  }
  function input_log10($0) {
    return $0 = +$0, +$lib_math_NativeMath_log10($0);
  }
  function input_log($0) {
    return $0 = +$0, +$lib_math_NativeMath_log($0);
  }
  function input_expm1($0) {
    return $0 = +$0, +$lib_math_NativeMath_expm1($0);
  }
  function input_exp($0) {
    return $0 = +$0, +$lib_math_NativeMath_exp($0);
  }
  function input_cosh($0) {
    $0 = +$0;
    var $1 = 0, $2 = 0;
    wasm2js_scratch_store_f64(+$0), $2 = (wasm2js_scratch_load_i32(1) | 0) & 2147483647 | 0, wasm2js_scratch_store_i32(0, wasm2js_scratch_load_i32(0) | 0 | 0), wasm2js_scratch_store_i32(1, $2 | 0), $0 = +wasm2js_scratch_load_f64();
    block: {
      if ($2 >>> 0 < 1072049730) {
        if ($1 = 1, $2 >>> 0 < 1045430272)
          break block;
        $0 = $lib_math_NativeMath_expm1($0), $1 = $0 * $0 / ($0 + $0 + 2) + 1;
        break block;
      }
      if ($2 >>> 0 < 1082535490) {
        $0 = $lib_math_NativeMath_exp($0), $1 = ($0 + 1 / $0) * 0.5;
        break block;
      }
      $1 = $lib_math_NativeMath_exp($0 + -1416.0996898839683) * 2247116418577895e292 * 2247116418577895e292;
    }
    return +$1;
  }
  function input_cos($0) {
    return $0 = +$0, +$lib_math_NativeMath_cos($0);
  }
  function input_cbrt($0) {
    return $0 = +$0, +$lib_math_NativeMath_cbrt($0);
  }
  function input_atanh($0) {
    $0 = +$0;
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0;
    return $1 = Math_abs($0), wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, $2 = ($2 >>> 20 | 0) & 2047 | 0, $2 >>> 0 < 1022 ? $2 >>> 0 >= 991 && ($3 = $1 + $1, $1 = $lib_math_NativeMath_log1p($3 + $3 * $1 / (1 - $1)) * 0.5) : $1 = $lib_math_NativeMath_log1p($1 / (1 - $1) * 2) * 0.5, wasm2js_scratch_store_f64(+$1), $2 = wasm2js_scratch_load_i32(1) | 0, $4 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$0), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $4 | 0), wasm2js_scratch_store_i32(1, $2 & 2147483647 | 0 | ($5 & -2147483648 | 0) | 0 | 0), + +wasm2js_scratch_load_f64();
  }
  function input_atan2($0, $1) {
    return $0 = +$0, $1 = +$1, +$lib_math_NativeMath_atan2($0, $1);
  }
  function input_atan($0) {
    return $0 = +$0, +$lib_math_NativeMath_atan($0);
  }
  function input_asinh($0) {
    $0 = +$0;
    var $1 = 0, $2 = 0, $3 = 0, $4 = 0, $5 = 0;
    return wasm2js_scratch_store_f64(+$0), $2 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_store_i32(0, wasm2js_scratch_load_i32(0) | 0 | 0), wasm2js_scratch_store_i32(1, $2 & 2147483647 | 0 | 0), $1 = +wasm2js_scratch_load_f64(), $2 = ($2 >>> 20 | 0) & 2047 | 0, $2 >>> 0 >= 1049 ? $1 = $lib_math_NativeMath_log($1) + 0.6931471805599453 : $2 >>> 0 >= 1024 ? $1 = $lib_math_NativeMath_log($1 + $1 + 1 / (Math_sqrt($1 * $1 + 1) + $1)) : $2 >>> 0 >= 997 && ($3 = $1, $1 = $1 * $1, $1 = $lib_math_NativeMath_log1p($3 + $1 / (Math_sqrt($1 + 1) + 1))), wasm2js_scratch_store_f64(+$1), $2 = wasm2js_scratch_load_i32(1) | 0, $4 = wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_f64(+$0), $5 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0, wasm2js_scratch_store_i32(0, $4 | 0), wasm2js_scratch_store_i32(1, $2 & 2147483647 | 0 | ($5 & -2147483648 | 0) | 0 | 0), + +wasm2js_scratch_load_f64();
  }
  function input_asin($0) {
    return $0 = +$0, +$lib_math_NativeMath_asin($0);
  }
  function input_acosh($0) {
    $0 = +$0;
    var $1 = 0, $2 = 0;
    $2 = ($0 - $0) / 0, wasm2js_scratch_store_f64(+$0), $1 = wasm2js_scratch_load_i32(1) | 0, wasm2js_scratch_load_i32(0) | 0;
    block: {
      if (($1 | 0) < 1072693248)
        break block;
      if ($1 = ($1 >>> 20 | 0) & 2047 | 0, $1 >>> 0 < 1024) {
        $0 = $0 + -1, $2 = $lib_math_NativeMath_log1p($0 + Math_sqrt($0 * $0 + ($0 + $0)));
        break block;
      }
      if ($2 = $lib_math_NativeMath_log($0 + $0 - 1 / ($0 + Math_sqrt($0 * $0 + -1))), $1 >>> 0 < 1049)
        break block;
      $2 = $lib_math_NativeMath_log($0) + 0.6931471805599453;
    }
    return +$2;
  }
  function input_acos($0) {
    return $0 = +$0, +$lib_math_NativeMath_acos($0);
  }
  function __wasm_nearest_f64($0) {
    var $1 = 0, $2 = 0;
    if ($1 = Math_floor($0), $2 = $0 - $1, !($2 < 0.5)) {
      if ($0 = Math_ceil($0), $2 > 0.5)
        return $0;
      $2 = $0, $0 = $1 * 0.5, $1 = $0 - Math_floor($0) == 0 ? $1 : $2;
    }
    return $1;
  }
  return {
    sin: input_sin,
    cos: input_cos,
    asin: input_asin,
    acos: input_acos,
    atan: input_atan,
    sinh: input_sinh,
    cosh: input_cosh,
    tanh: input_tanh,
    asinh: input_asinh,
    acosh: input_acosh,
    atanh: input_atanh,
    exp: input_exp,
    expm1: input_expm1,
    log: input_log,
    log1p: input_log1p,
    log2: input_log2,
    log10: input_log10,
    cbrt: input_cbrt,
    atan2: input_atan2,
    pow: input_pow
  };
}
export const libm = asmFunc({});
