// A link takes this object only if it names the function, with -u. The build compiles it once for
// each library, with SOFTCU_REQUIRE and SOFTCU_API_OF set to the names for that one.
namespace softcu::link {

struct Api;
void require(Api& api) noexcept;

extern "C" {
Api* SOFTCU_API_OF();
[[gnu::constructor(101)]] void SOFTCU_REQUIRE() { require(*SOFTCU_API_OF()); }
}

}  // namespace softcu::link
