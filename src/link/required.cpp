// Marks a library as required; see `require` in api.hpp. A program gets this object only if it is
// linked with -u softcu_require_NAME. The build compiles it once for each library, with
// SOFTCU_REQUIRE and SOFTCU_API_OF set to that library's function names.
namespace softcu::link {

struct Api;
void require(Api& api) noexcept;

extern "C" {
Api* SOFTCU_API_OF();
[[gnu::constructor(101)]] void SOFTCU_REQUIRE() { require(*SOFTCU_API_OF()); }
}

}  // namespace softcu::link
