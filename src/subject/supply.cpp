#include "subject/supply.hpp"

#include "discover/inspect.hpp"
#include "discover/parts.hpp"
#include "os/path.hpp"
#include "subject/bridges.hpp"
#include "subject/uses.hpp"

namespace softcu::subject {
namespace {

using catalog::Entry;
using discover::Rejection;
using resolve::Candidate;
using resolve::Resolution;
using Code = Failure::Code;

Failure failure_of(Code code, std::string path) {
  Failure failure;
  failure.code = code;
  failure.path = std::move(path);
  return failure;
}

Failure unusable(const std::string& path, Rejection::Code code, resolve::Message message) {
  Failure failure = failure_of(Code::unusable, path);
  failure.detail = std::move(message.text);
  failure.fix = std::move(message.fix);
  failure.rejection = code;
  return failure;
}

Failure unusable(const Candidate& candidate, const Rejection& rejection) {
  return unusable(candidate.path, rejection.worst(), resolve::message_of(candidate, rejection));
}

Failure lacking_symbol(const Demand& demand, const std::string& path) {
  Failure failure = failure_of(Code::lacks_symbol, path);
  failure.symbol = missing_symbol(path, demand.imports);
  if (failure.symbol.empty()) failure.symbol = missing_version(path, demand.versions);
  return failure.symbol.empty() ? Failure() : failure;
}

std::string too_old_advice(const Candidate& library) {
  return library.entry->is(Entry::in_driver) ? "update the driver"
                                             : resolve::removal_advice(library);
}

/// Whether `too_old_advice` leads to another copy: it updates a driver or a wheel, or it lifts an
/// override, which hides the other copies.
bool advice_replaces(const Candidate& library) {
  return library.entry->is(Entry::in_driver) || !library.wheel.empty() ||
         library.dir->tier == discover::Tier::override_variable;
}

Code code_of(const Obstacle& obstacle) {
  switch (obstacle.kind) {
    case Obstacle::unknown_symbol:
      return Code::unknown_symbol;
    case Obstacle::changed_symbol:
      return Code::changed_symbol;
    case Obstacle::missing_symbol:
      return Code::missing_symbol;
    default:
      return Code::foreign_struct;
  }
}

std::optional<Obstacle> obstacle_to(const Bridge& bridge, const Candidate& real,
                                    const Demand& demand) {
  if (auto obstacle = foreign_struct_in(demand.foreign_imports)) return obstacle;
  if (auto obstacle = first_obstacle(bridge, real, demand.imports)) return obstacle;
  for (const std::string& name : demand.lookups) {
    // A string that looks like a function's name but is unknown to the bridge is assumed to be a
    // type's name or part of a message, and so is no obstacle.
    auto obstacle = first_obstacle(bridge, real, {name});
    if (obstacle && obstacle->kind != Obstacle::unknown_symbol) return obstacle;
  }
  return std::nullopt;
}

}  // namespace

Supply::Supply(discover::Machine machine, Loader& loader, const Process& host)
    : machine_(std::move(machine)),
      loader_(loader),
      host_(host),
      as_found_(machine_),
      driver_(as_found_) {}

resolve::Resolver& Supply::resolver() {
  if (std::exchange(is_outdated_, false)) {
    for (const Candidate* member : kept_) base::add_once(machine_.loaded, member->path);
    kept_.clear();
    resolver_.emplace(index_.emplace(machine_));
  }
  return *resolver_;
}

void Supply::keep(const std::string& path) {
  is_outdated_ |= !base::contains(machine_.loaded, path);
  base::add_once(machine_.loaded, path);
}

void Supply::keep(const Resolution& resolution) {
  for (const Candidate* member : resolution.required) base::add_once(kept_, member);
}

void Supply::reject(const std::string& path, const Failure& failure) {
  rejected_.emplace(path, failure);
  machine_.broken.emplace_back(path, describe_flaw(failure));
  is_outdated_ = true;
}

/// Checks what the resolver cannot: that the file has the symbols that the subject imports, and
/// that its dependencies outside the catalog would load.
Failure Supply::check(const Demand& demand, const std::string& path) {
  if (Failure failure = lacking_symbol(demand, path)) return failure;
  auto known = load_problems_.find(path);
  if (known == load_problems_.end())
    known = load_problems_.emplace(path, load_problem(loader_, host_, path)).first;
  if (known->second.empty()) return {};
  return unusable(path, Rejection::dependency_too_old,
                  {known->second, "install a build of it that suits this system"});
}

/// `major` is the CUDA major that the soname implies. It is 0 for a library such as cuDNN, whose
/// file is then read for its major if the driver is old enough for that to matter.
Failure Supply::too_new_for_driver(const Candidate& library, int major) {
  if (library.entry->is(Entry::needs_no_driver)) return {};
  if (major == 0 && !library.entry->is(Entry::in_toolkit) && !driver_.runs(catalog::newest_major()))
    major = discover::built_for_major(library);
  const Rejection too_new = driver_.too_new(major);
  if (!too_new) return {};
  Failure failure = unusable(library, too_new);
  failure.fix = resolve::driver_update_advice(too_new);
  return failure;
}

Failure Supply::judge(const Demand& demand, const Link& link) {
  const catalog::LibraryName name = catalog::parse_library_name(link.soname);
  if (name.entry == nullptr) return {};
  // The file is inspected directly, since softcu's search misses one that only the subject's own
  // RPATH leads to.
  discover::SearchDir dir;
  dir.folder = os::parent(link.path);
  dir.via = link.via;
  Candidate given;
  given.entry = name.entry;
  given.dir = &dir;
  given.path = link.path;
  given.real_folder = os::parent(os::real_path(link.path));
  discover::inspect(given);
  if (given.rejection.code == Rejection::bridge) return {};
  for (const Candidate* known : as_found_.candidates(*name.entry)) {
    if (known->id == loader_.read(link.path).id && known->rejection.code == given.rejection.code)
      given = *known;
  }
  given.path = link.path;
  if (const Rejection rejection =
          name.entry->is(Entry::in_driver) ? driver_.rejection(given) : given.rejection) {
    Failure failure = unusable(given, rejection);
    if (rejection.worst() == Rejection::stub) failure.fix = resolve::removal_advice(given);
    return failure;
  }
  if (Failure failure = too_new_for_driver(given, catalog::major_of(name))) return failure;
  Failure failure = lacking_symbol(demand, link.path);
  if (failure) failure.fix = too_old_advice(given);
  return failure;
}

bool Supply::rejects_a_member(const Resolution& resolution, const Demand& demand) {
  for (const Candidate* member : resolution.required) {
    const bool is_choice = member == resolution.choice;
    if (!is_choice && (member->loaded || member->entry->is(Entry::in_driver))) continue;
    Failure failure = check(is_choice ? demand : Demand(), member->path);
    if (!failure && is_choice) failure = too_new_for_driver(*member, 0);
    if (!failure) continue;
    if (failure.fix.empty()) failure.fix = too_old_advice(*member);
    reject(member->path, failure);
    return true;
  }
  return false;
}

/// Withdraws the rejections for missing symbols: a file that is too old for one demand may still
/// serve the next.
void Supply::forget_lacking_symbols() {
  auto& broken = machine_.broken;
  for (auto each = rejected_.begin(); each != rejected_.end();) {
    if (each->second.code != Code::lacks_symbol) {
      ++each;
      continue;
    }
    const auto is_it = [&](const auto& known) { return known.first == each->first; };
    broken.erase(std::remove_if(broken.begin(), broken.end(), is_it), broken.end());
    each = rejected_.erase(each);
    is_outdated_ = true;
  }
}

/// Resolves a request again and again, until the result passes `check`. Each round rejects one more
/// file, so the loop ends.
Resolution Supply::search(const resolve::Request& request, const Demand& demand) {
  forget_lacking_symbols();
  for (;;) {
    resolve::Resolver& current = resolver();
    Resolution resolution = current.resolve(request, kept_);
    if (resolution.choice == nullptr) return resolution;
    base::add_once(resolution.required, resolution.choice);
    const std::size_t rejected = rejected_.size();
    if (!rejects_a_member(resolution, demand)) return resolution;
    if (rejected_.size() == rejected) return {};
  }
}

void Supply::advise_installing(const std::string& soname, int major, Failure& failure) {
  const catalog::LibraryName name = catalog::parse_library_name(soname);
  const Entry& entry = *name.entry;
  if (const int own = catalog::major_of(name)) major = own;
  if (major == 0) {
    major = catalog::newest_major();
    while (major > catalog::oldest_major() && !driver_.runs(major)) --major;
  }
  // Outside the toolkit, a wheel's newest release may have a later soname than the one that is
  // needed, so the advice pins the version.
  const bool pins = !entry.is(Entry::in_toolkit) && !name.number.empty();
  if (pins) major = catalog::newest_major_with(entry, name.number[0], major);
  if (major == 0) {
    failure.fix = base::cat("install NVIDIA's package that has ", soname);
    return;
  }
  const std::string wheel = catalog::installable_wheel(entry, major);
  std::string listed = as_found_.listed_wheel(entry, major);
  const base::Version version(base::after(listed, "=="));
  if (!listed.empty() && (!pins || version[0] == name.number[0])) {
    failure.fix = resolve::reinstall_wheel(listed);
    return;
  }
  if (listed.empty() && !entry.is(Entry::in_toolkit)) listed = as_found_.listed_wheel(entry, 0);
  if (listed.empty() && !catalog::stack_of(entry).is_self_contained) failure.wheel = wheel;
  failure.fix =
      resolve::advice_beside(listed.substr(0, listed.find('=')), entry, major,
                             pins ? base::cat("==", name.number.first(1).text(), ".*") : "");
}

Failure Supply::why_not(const Demand& demand, const Resolution& resolution, int major) {
  const Entry& entry = *entry_of(demand.soname);
  Failure failure = failure_of(entry.is(Entry::in_driver) ? Code::no_driver : Code::not_found, "");
  for (const auto& [candidate, rejection, warning] : resolution.considered) {
    if (candidate->soname != demand.soname || rejection.code == Rejection::wrong_processor ||
        rejection.code == Rejection::bridge)
      continue;
    const auto known = rejected_.find(candidate->path);
    if (known == rejected_.end()) {
      if (rejection) return unusable(*candidate, rejection);
    } else if (known->second.code != Code::lacks_symbol || advice_replaces(*candidate)) {
      return known->second;
    } else if (failure.code != Code::lacks_symbol) {
      failure = known->second;
    }
  }
  for (const Candidate* other : index_->candidates(entry)) {
    if (other->rejection || failure.code != Code::not_found) continue;
    failure = failure_of(Code::other_major, other->path);
    failure.other = other->soname;
    failure.detail = resolve::whereabouts(*other);
  }
  advise_installing(demand.soname, major, failure);
  return failure;
}

Offer Supply::real_copy(const Demand& demand, int major) {
  const catalog::LibraryName name = catalog::parse_library_name(demand.soname);
  resolve::Request request;
  request.entry = name.entry;
  request.bound_by(name);
  request.pinned_major = catalog::major_of(name);
  request.pinned_by = demand.soname;
  request.built_for = catalog::stack_of(*name.entry).is_self_contained ? 0 : major;
  Offer offer{search(request, demand), "", {}};
  const Candidate* choice = offer.resolution.choice;
  // The request bounds only the first number of a soname. If the soname also has a minor, as
  // libnvrtc.so.11.2 does, the choice must be checked against that too.
  if (choice == nullptr || (choice->soname != demand.soname && !name.number.empty() &&
                            !name.number.agrees_with(choice->version))) {
    offer.failure = why_not(demand, offer.resolution, major);
  }
  return offer;
}

Offer Supply::bridge(const Demand& demand) {
  const std::optional<Bridge> bridge = find_bridge(machine_, demand.soname);
  if (!bridge) return {};
  Offer offer{search(request_of(*bridge), {}), "", {}};
  const Candidate* real = offer.resolution.choice;
  if (real == nullptr || real->soname == demand.soname) return {};
  if (const std::optional<Obstacle> obstacle = obstacle_to(*bridge, *real, demand)) {
    offer.failure = {code_of(*obstacle), obstacle->symbol, obstacle->detail,
                     real->soname,       real->path,       ""};
    advise_installing(demand.soname, bridge->built_for, offer.failure);
  } else {
    offer.bridge = bridge->path;
  }
  return offer;
}

Offer Supply::any_copy(const Entry& entry, int major) {
  resolve::Request request;
  request.entry = &entry;
  request.pinned_major = major;
  return {search(request, {}), "", {}};
}

}  // namespace softcu::subject
