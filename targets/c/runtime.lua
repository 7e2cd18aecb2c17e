-- The names that the hand-written headers of targets/shim/include/ declare.
return {
  "atb_bool_value", "atb_bytes", "atb_call", "atb_collected", "atb_complex_value", "atb_data_value",
  "atb_device", "atb_error", "atb_error_backtrace", "atb_error_cause", "atb_error_free", "atb_float_value",
  "atb_frame", "atb_free", "atb_free_if_quick", "atb_free_later", "atb_handle", "atb_handle_value",
  "atb_init", "atb_int_list", "atb_int_value", "atb_loan", "atb_make_value", "atb_memory_free", "atb_modes",
  "atb_modes_set_autocast", "atb_modes_with_grad", "atb_modes_with_inference", "atb_none_value",
  "atb_prepare_exit", "atb_scalar", "atb_scope", "atb_scope_begin", "atb_scope_close", "atb_scope_end",
  "atb_scope_keep", "atb_scope_open", "atb_set_thread_modes", "atb_set_thread_scope", "atb_string_value",
  "atb_take_returned", "atb_tensor_list", "atb_thread_modes", "atb_thread_scope", "atb_trampoline",
  "atb_unscope", "atb_unsigned_value", "atb_value", "atb_value_free",

  "atb_exit_on_error", "atb_fill_array", "atb_free_many", "atb_no_grad_begin", "atb_no_grad_end",
  "atb_print_tensor", "atb_collect", "atb_collector", "atb_set_collector", "atb_modes_hold", "atb_modes_release",

  "atb_builder", "atb_builder_call", "atb_builder_count", "atb_builder_free", "atb_builder_integer", "atb_builder_new",
  "atb_builder_next", "atb_builder_put", "atb_builder_put_data", "atb_builder_put_loan", "atb_builder_put_real",
  "atb_builder_real",
}
