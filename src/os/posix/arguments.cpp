#include "os/command.hpp"

namespace softcu::os {

base::Strings program_arguments(int count, char** words) {
  return {words + (count > 0 ? 1 : 0), words + count};
}

}  // namespace softcu::os
