// The Montgomery product in BN254's 256-bit scalar field, as a Rust function for your own shaders to call.
//
//   narrowc compile examples/field.ll --target wgsl --export multiply
#![no_std]

/// Least significant word first.
type Element = [u64; 4];

const MODULUS: Element = [0x43e1f593f0000001, 0x2833e84879b97091, 0xb85045b68181585d, 0x30644e72e131a029];
/// -1 / MODULUS, modulo 2^64.
const INVERSE: u64 = 0xc2e1f593efffffff;

/// Adds `factor * x` to `sum`.
fn add_multiple(sum: &mut [u64; 5], x: &Element, factor: u64) {
    let mut carry = 0;
    for i in 0..4 {
        let wide = sum[i] as u128 + x[i] as u128 * factor as u128 + carry as u128;
        (sum[i], carry) = (wide as u64, (wide >> 64) as u64);
    }
    sum[4] += carry;
}

/// a * b / 2^256, modulo MODULUS. Both must be below it.
#[no_mangle]
pub fn multiply(a: &Element, b: &Element, product: &mut Element) {
    let mut sum = [0; 5];
    for &word in b {
        add_multiple(&mut sum, a, word);
        let clearing = sum[0].wrapping_mul(INVERSE);
        add_multiple(&mut sum, &MODULUS, clearing);
        sum = [sum[1], sum[2], sum[3], sum[4], 0];
    }
    let (mut reduced, mut borrow) = ([0; 4], 0);
    for i in 0..4 {
        let wide = (sum[i] as u128).wrapping_sub(MODULUS[i] as u128 + borrow);
        (reduced[i], borrow) = (wide as u64, wide >> 127);
    }
    *product = if borrow == 0 { reduced } else { [sum[0], sum[1], sum[2], sum[3]] };
}
