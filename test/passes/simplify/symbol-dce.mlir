// CHECK-NOT: @ping
// CHECK-NOT: @pong
func.func private @ping() {
  call @pong() : () -> ()
  return
}
func.func private @pong() {
  call @ping() : () -> ()
  return
}

// CHECK: private @named_in_an_attribute
func.func private @named_in_an_attribute()

// CHECK: @public
func.func @public() {
  "t.op"() {nested = [{f = @named_in_an_attribute}]} : () -> ()
  return
}
