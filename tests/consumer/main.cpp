#include <gramlearn/formats.hpp>
#include <gramlearn/function_oracle.hpp>
#include <gramlearn/learn.hpp>
#include <iostream>

bool balanced(const std::string& text) {
  int depth = 0;
  for (const char letter : text) {
    depth += letter == '(' ? 1 : -1;
    if (depth < 0 || (letter != '(' && letter != ')')) return false;
  }
  return depth == 0;
}

int main() {
  gramlearn::FunctionOracle oracle(balanced);
  const std::vector<std::string> seeds = {"(())", "()(()())"};
  std::cout << gramlearn::write_ebnf(gramlearn::learn(seeds, oracle).grammar);
}
