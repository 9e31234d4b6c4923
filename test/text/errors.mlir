func.func @undeclared() {
  // expected-error@+1 {{use of undeclared SSA value name '%nowhere'}}
  %x = arith.addi %nowhere, %nowhere : i32
  return
}

// -----

func.func @not_dominated(%c: i1) -> i32 {
  cf.cond_br %c, ^a, ^b
^a:
  // expected-note@below {{operand defined here}}
  %x = arith.constant 1 : i32
  cf.br ^b
^b:
  return %x : i32 // expected-error {{operand #0 does not dominate this use}}
}

// -----

func.func @own_result(%c: i1) -> i32 {
  %x = scf.if %c -> i32 {
    // expected-error@+1 {{operand #0 does not dominate this use}}
    scf.yield %x : i32
  } else {
    %y = arith.constant 0 : i32
    scf.yield %y : i32
  }
  return %x : i32
}

// -----

%outer = arith.constant 1 : i32
func.func @isolated() -> i32 {
  // expected-error@+1 {{'func.return' op using value defined outside the region}}
  return %outer : i32
}

// -----

func.func @wrong_edge(%x: i64) {
  // expected-error@+1 {{type mismatch for bb argument #0 of successor #0}}
  cf.br ^next(%x : i64)
^next(%y: i32):
  return
}

// -----

func.func @missing_block() {
  // expected-error@+1 {{reference to an undefined block}}
  cf.br ^gone
}

// -----

func.func @no_terminator() {
  // expected-error@+1 {{block with no terminator}}
  %x = arith.constant 1 : i32
}

// -----

func.func private @twice()
// expected-error@+1 {{redefinition of symbol named 'twice'}}
func.func private @twice()

// -----

func.func @bad_callee() {
  // expected-error@+1 {{'absent' does not reference a valid function}}
  call @absent() : () -> ()
  return
}

// -----

func.func @narrowing_extension(%x: i32) {
  // expected-error-re@+1 {{operand type {{'i[0-9]+'}} and result type 'i8' are cast incompatible}}
  %y = arith.extui %x : i32 to i8
  return
}

// -----

// expected-error@+1 {{integer constant out of range for attribute}}
%x = arith.constant 256 : i8

// -----

// expected-error@+1 {{inferred shape of elements literal ([3]) does not match type ([2])}}
%x = arith.constant dense<[1, 2, 3]> : vector<2xi8>

// -----

// expected-error@+1 {{custom op 'linalg.fill' is unknown; to pass it through unchanged, print the input with 'mlir-opt --mlir-print-op-generic'}}
linalg.fill

// -----

// expected-error@+1 {{the dialect 'mine' is unregistered; pass --allow-unregistered-dialect to keep it as it is}}
"mine.op"() : () -> ()
