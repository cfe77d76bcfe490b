// What a harness may expect libFuzzer to define. The host asks only for verdicts, so coverage is
// dropped, and a custom mutator is never called.

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are LLVM's
extern "C" {

// Leaving the data as it is counts as a mutation.
std::size_t LLVMFuzzerMutate(std::uint8_t* /*data*/, std::size_t size, std::size_t max_size) {
  return size < max_size ? size : max_size;
}

// The hooks of -fsanitize=fuzzer-no-link and -fsanitize-coverage. None has a result.
thread_local std::uintptr_t __sancov_lowest_stack;
void __sanitizer_cov_8bit_counters_init() {}
void __sanitizer_cov_bool_flag_init() {}
void __sanitizer_cov_pcs_init() {}
void __sanitizer_cov_trace_cmp1() {}
void __sanitizer_cov_trace_cmp2() {}
void __sanitizer_cov_trace_cmp4() {}
void __sanitizer_cov_trace_cmp8() {}
void __sanitizer_cov_trace_cmpd() {}
void __sanitizer_cov_trace_cmpf() {}
void __sanitizer_cov_trace_const_cmp1() {}
void __sanitizer_cov_trace_const_cmp2() {}
void __sanitizer_cov_trace_const_cmp4() {}
void __sanitizer_cov_trace_const_cmp8() {}
void __sanitizer_cov_trace_div4() {}
void __sanitizer_cov_trace_div8() {}
void __sanitizer_cov_trace_gep() {}
void __sanitizer_cov_trace_pc() {}
void __sanitizer_cov_trace_pc_guard() {}
void __sanitizer_cov_trace_pc_guard_init() {}
void __sanitizer_cov_trace_pc_indir() {}
void __sanitizer_cov_trace_switch() {}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
