// Makes a plan. The difficulty is that all subjects share one search path, so a file that is
// provided for one of them may replace a file that already works for another. There are three
// passes:
//
//  1. Simulate the dynamic loader to learn what each subject gets today (demands.hpp). Put a guard
//     on every usable result, so that no provided file replaces it (provisions.hpp). If a package
//     has alternative builds, pick the one that needs the least help.
//  2. Meet the remaining demands, first with real copies and then with bridges (supply.hpp). Each
//     choice must be compatible with the files that are already in use or chosen, and must break no
//     guard. Subjects that the user named go before packages that are merely installed.
//  3. If `adds_whole_set` is on, add a compatible copy of every other library, because a program
//     may open libraries that reading its files did not reveal.
//
// The passes are greedy: a choice that was made for one demand is never revised for a later one.
#include "subject/plan.hpp"

#include "os/path.hpp"
#include "subject/bridges.hpp"
#include "subject/provisions.hpp"
#include "subject/uses.hpp"

namespace softcu::subject {
namespace {

using catalog::Entry;
using Code = Failure::Code;

/// One subject's part of a plan. There is a decision for each demand.
struct Part {
  const Needs* needs;
  Demands demands;
  std::vector<Decision> decisions;
  int major = 0;
};

int major_of(const Demands& demands) {
  for (const Demand& demand : demands.libraries) {
    const catalog::LibraryName name = catalog::parse_library_name(demand.soname);
    if (!demand.alternatives.empty() || name.entry == nullptr || name.entry->is(Entry::in_rocm))
      continue;
    if (const int major = catalog::major_of(name)) return major;
  }
  return 0;
}

bool is_met(const Decision& decision) { return decision.outcome != Outcome::nothing; }

/// Whether the demand's users also try another soname of the library, and that one is met.
bool has_met_alternative(const Part& part, const Demand& demand) {
  return std::any_of(part.decisions.begin(), part.decisions.end(), [&](const Decision& other) {
    return is_met(other) && base::contains(demand.alternatives, other.soname);
  });
}

/// Whether the subject's own search would find the offered copy. Both cuda.pathfinder and softcu
/// look in wheels first, so this is assumed of any copy in a wheel.
bool finds_by_itself(const Needs& needs, const Offer& offer) {
  return needs.searches_itself && offer.bridge.empty() && !offer.resolution.choice->wheel.empty();
}

void describe_copy(const Offer& offer, Decision& decision) {
  const resolve::Candidate& choice = *offer.resolution.choice;
  decision.path = choice.path;
  decision.source = choice.source;
  decision.brings.clear();
  for (const resolve::Candidate* member : offer.resolution.required) {
    if (member != &choice) decision.brings.push_back(member->path);
  }
}

Process host_of(const discover::Machine& machine, Loader& loader) {
  Process host(loader);
  host.join(machine.executable, machine.loaded);
  return host;
}

class Planner {
 public:
  Planner(const discover::Machine& machine, const PlanOptions& options)
      : machine_(machine),
        options_(options),
        loader_(machine),
        host_(host_of(machine, loader_)),
        supply_(machine, loader_, host_),
        provisions_(loader_, host_) {}

  Plan run(const std::vector<Needs>& subjects) {
    std::vector<Part> parts;
    for (const bool is_incidental : {false, true}) {
      for (const Needs& needs : subjects) {
        if (needs.is_incidental == is_incidental) parts.push_back(best_build(needs));
      }
    }
    for (const Part& part : parts) guard(part);
    Plan plan;
    for (Part& part : parts) {
      meet(part);
      report(part, plan.decisions);
    }
    if (options_.adds_whole_set) add_whole_set(parts, plan.decisions.empty());
    plan.files = provisions_.files();
    return plan;
  }

 private:
  /// The user's own SOFTCU_<NAME>_PATH outranks what the loader gives.
  bool is_overridden(const Demand& demand) const {
    const Entry* entry = entry_of(demand.soname);
    return entry != nullptr &&
           !machine_.environment.get(catalog::override_variable(*entry)).empty();
  }

  Decision first_step(const Needs& needs, const Demand& demand) {
    const auto is_unserved = [](const Link& link) { return link.path.empty(); };
    const auto unserved = std::find_if(demand.links.begin(), demand.links.end(), is_unserved);
    const Link& link = unserved != demand.links.end() ? *unserved : demand.links.front();
    Decision decision;
    decision.subject = needs.name;
    decision.soname = demand.soname;
    decision.user = link.user;
    decision.how = demand.how;
    decision.is_essential = demand.is_essential;
    decision.is_implied = demand.is_implied;
    if (link.path.empty()) return decision;
    decision.given_path = link.path;
    decision.given_by = link.via;
    decision.given_failure = supply_.judge(demand, link);
    if (!decision.given_failure) {
      decision.outcome = Outcome::left_alone;
      decision.path = link.path;
      decision.source = link.via;
    }
    return decision;
  }

  Part part_for(const Needs& needs, const std::string& build) {
    Part part{&needs, demands_of(needs, build, loader_, host_), {}};
    part.major = options_.cuda_major != 0 ? options_.cuda_major : major_of(part.demands);
    for (const Demand& demand : part.demands.libraries) {
      part.decisions.push_back(first_step(needs, demand));
      if (needs.searches_itself) follow_own_search(part, demand, part.decisions.back());
    }
    return part;
  }

  /// For a package that searches for CUDA itself. It loads a wheel's copy by path before the
  /// dynamic loader is asked for the soname, so the decision must name that copy, not the loader's.
  void follow_own_search(const Part& part, const Demand& demand, Decision& decision) {
    if (!is_met(decision) || decision.is_implied || decision.source == running_process) return;
    const Offer offer = supply_.real_copy(demand, part.major);
    if (offer.failure || !finds_by_itself(*part.needs, offer)) return;
    describe_copy(offer, decision);
    decision.source = own_search;
  }

  /// The worst outcome that any essential demand of this build would have. Builds are ranked by it.
  Outcome prospect(const Part& part) {
    Outcome worst = Outcome::left_alone;
    for (std::size_t index = 0; index < part.decisions.size() && worst != Outcome::nothing;
         ++index) {
      const Demand& demand = part.demands.libraries[index];
      if (is_met(part.decisions[index]) || !demand.is_essential || !demand.neighbour.empty())
        continue;
      const Outcome outcome = !supply_.real_copy(demand, part.major).failure ? Outcome::real_copy
                              : !supply_.bridge(demand).bridge.empty()       ? Outcome::bridge
                                                                             : Outcome::nothing;
      worst = std::max(worst, outcome);
    }
    return worst;
  }

  Part best_build(const Needs& needs) {
    const base::Strings builds = builds_of(needs);
    Part best = part_for(needs, builds[0]);
    if (builds.size() == 1) return best;
    const auto grade_of = [&](const Part& part) {
      return std::pair(prospect(part), major_of(part.demands) != part.major);
    };
    const std::pair ideal(Outcome::left_alone, false);
    auto best_grade = grade_of(best);
    for (std::size_t index = 1; index < builds.size() && best_grade != ideal; ++index) {
      Part part = part_for(needs, builds[index]);
      const auto grade = grade_of(part);
      if (grade >= best_grade) continue;
      best = std::move(part);
      best_grade = grade;
    }
    return best;
  }

  void guard(const Part& part) {
    for (const Link& link : part.demands.other_links) {
      // A missing library needs no guard, unless it is another soname of a CUDA library that the
      // file links. That one must stay missing, or the file could end up with two majors of it.
      if (!link.path.empty() || entry_of(link.soname) != nullptr)
        provisions_.guard(*part.needs, link);
    }
    for (std::size_t index = 0; index < part.decisions.size(); ++index) {
      const Demand& demand = part.demands.libraries[index];
      if (foreign_struct_in(demand.foreign_imports))
        provisions_.bar_bridge(*part.needs, demand.soname);
      if (part.decisions[index].given_failure || is_overridden(demand)) continue;
      const bool is_own_choice = part.decisions[index].source == own_search;
      if (is_own_choice) kept_.push_back(part.decisions[index].path);
      for (const Link& link : demand.links) {
        if (!link.path.empty() && !is_own_choice) kept_.push_back(link.path);
        if (!link.path.empty() || has_met_alternative(part, demand))
          provisions_.guard(*part.needs, link);
      }
    }
  }

  void take(const Part& part, const Demand& demand, const Offer& offer, Decision& decision) {
    const resolve::Candidate& choice = *offer.resolution.choice;
    const bool is_real = offer.bridge.empty();
    const bool finds_it = finds_by_itself(*part.needs, offer);
    if (is_real && !finds_it && catalog::stack_of(*choice.entry).is_self_contained) {
      decision.failure = {Code::not_provided, "", resolve::whereabouts(choice), "",
                          choice.path,        ""};
      return;
    }
    const bool is_linked = demand.how == Use::How::linked;
    decision.failure =
        finds_it ? Failure() : provisions_.add(offer, demand.soname, {part.needs, is_linked});
    if (decision.failure) return;
    supply_.keep(offer.resolution);
    decision.outcome = finds_it  ? Outcome::left_alone
                       : is_real ? Outcome::real_copy
                                 : Outcome::bridge;
    if (is_real) describe_copy(offer, decision);
    if (finds_it) decision.source = own_search;
    if (is_real) return;
    decision.path = offer.bridge;
    decision.source = choice.source;
    // Keep the unversioned name, such as libcublas.so, from being provided. A subject that tries
    // that name first would otherwise get the other major's library directly, without the bridge.
    provisions_.guard(*part.needs, {decision.user, unnumbered_name(*choice.entry), "", ""});
    decision.real_path = choice.path;
    decision.real_name = resolve::describe(choice);
  }

  void try_neighbour(const Part& part, const Demand& demand, Decision& decision) {
    const auto role = entry_of(demand.soname) != nullptr ? ProvidedFile::Role::required
                                                         : ProvidedFile::Role::helper;
    decision.failure = provisions_.add({{demand.soname, demand.neighbour, role}}, {part.needs});
    if (decision.failure) return;
    decision.outcome = Outcome::real_copy;
    decision.path = demand.neighbour;
    decision.source = base::cat("beside ", os::file_name(decision.user));
  }

  void try_real_copy(const Part& part, const Demand& demand, Decision& decision) {
    if (!demand.neighbour.empty()) return try_neighbour(part, demand, decision);
    const Offer offer = supply_.real_copy(demand, part.major);
    if (offer.failure) {
      if (is_met(decision)) return;
      decision.failure = decision.given_failure ? decision.given_failure : offer.failure;
      if (!decision.given_failure.needs_another_copy()) return;
      decision.failure.fix = offer.failure.fix;
      decision.failure.wheel = offer.failure.wheel;
    } else if (!is_met(decision) ||
               !(offer.resolution.choice->id == loader_.read(decision.path).id)) {
      take(part, demand, offer, decision);
    }
  }

  void try_bridge(const Part& part, const Demand& demand, Decision& decision) {
    if (demand.is_optional || decision.failure.code == Code::would_displace) return;
    const Offer offer = supply_.bridge(demand);
    if (offer.failure) decision.failure = offer.failure;
    if (offer.bridge.empty()) return;
    if (options_.allows_bridges) return take(part, demand, offer, decision);
    decision.failure.code = Code::bridges_off;
    decision.failure.other = offer.resolution.choice->soname;
  }

  /// Real copies are tried for all demands before any bridge. If a file tries several sonames of
  /// one library, a real copy of the last is better than a bridge for the first.
  void meet(Part& part) {
    for (const std::string& path : std::exchange(kept_, {})) supply_.keep(path);
    for (const bool bridges : {false, true}) {
      for (std::size_t index = 0; index < part.decisions.size(); ++index) {
        const Demand& demand = part.demands.libraries[index];
        Decision& decision = part.decisions[index];
        const bool is_settled = is_met(decision) && (bridges || !is_overridden(demand));
        if (is_settled || has_met_alternative(part, demand)) continue;
        if (decision.given_by == running_process) {
          decision.failure = decision.given_failure;
        } else if (bridges) {
          try_bridge(part, demand, decision);
        } else {
          try_real_copy(part, demand, decision);
        }
      }
    }
  }

  /// Appends a part's decisions. Of several alternative sonames, only the one that is met is
  /// reported, or the last in text order if none is. Once one is met, the others are guarded so
  /// that they stay missing, since some programs fail if two runtimes open.
  void report(const Part& part, std::vector<Decision>& decisions) {
    for (std::size_t index = 0; index < part.decisions.size(); ++index) {
      const Demand& demand = part.demands.libraries[index];
      const Decision& decision = part.decisions[index];
      const auto is_later = [&](const std::string& other) { return other > demand.soname; };
      if (!is_met(decision) && has_met_alternative(part, demand)) {
        provisions_.guard(*part.needs, demand.links.front());
      } else if (is_met(decision) ||
                 std::none_of(demand.alternatives.begin(), demand.alternatives.end(), is_later)) {
        decisions.push_back(decision);
      }
    }
  }

  /// Whether a library that no subject is known to need can be added without replacing a usable
  /// copy that the loader or a subject's RUNPATH already finds. With `pins`, which is set when
  /// nothing is known of the program's needs, it may replace the copy on the loader's ordinary
  /// path.
  bool fills_a_gap(const resolve::Resolution& resolution, const std::vector<Part>& parts,
                   bool pins) {
    const auto is_replaced = [&](const Link& link, const resolve::Candidate& member) {
      return !link.path.empty() && !(loader_.read(link.path).id == member.id) &&
             !supply_.judge({}, link);
    };
    for (const resolve::Candidate* member : resolution.required) {
      if (!pins && is_replaced(loader_.find(member->soname), *member)) return false;
      for (const Part& part : parts) {
        for (const Binary& binary : part.needs->binaries) {
          if (!binary.linkage.is_runpath) continue;
          const std::string own = loader_.find_in_own_folders(binary.linkage, member->soname);
          if (is_replaced({binary.linkage.path, member->soname, own, "RUNPATH"}, *member))
            return false;
        }
      }
    }
    return !provisions_.would_reroute(resolution.choice->soname);
  }

  void add_whole_set(const std::vector<Part>& parts, bool knows_no_need) {
    int major = options_.cuda_major;
    for (const Part& part : parts) {
      if (major == 0 && !part.needs->is_incidental) major = part.major;
    }
    for (const Entry& entry : catalog::entries()) {
      if (entry.kind != catalog::Kind::library || catalog::stack_of(entry).is_self_contained)
        continue;
      const Offer offer = supply_.any_copy(entry, major);
      if (offer.resolution.choice == nullptr) continue;
      const Provisions::Claim claim{nullptr, false, knows_no_need};
      const resolve::Candidate& choice = *offer.resolution.choice;
      if (!fills_a_gap(offer.resolution, parts, knows_no_need)) {
        if (choice.loaded) provisions_.add_unnumbered_name(choice, claim);
      } else if (!provisions_.add(offer, choice.soname, claim)) {
        supply_.keep(offer.resolution);
      }
    }
  }

  const discover::Machine& machine_;
  const PlanOptions& options_;
  Loader loader_;
  Process host_;
  Supply supply_;
  Provisions provisions_;
  base::Strings kept_;  ///< Files that are left alone, which `meet` passes on to `supply_`
};

}  // namespace

bool Plan::is_complete() const {
  return std::all_of(decisions.begin(), decisions.end(), [](const Decision& decision) {
    return is_met(decision) || !decision.is_essential;
  });
}

Plan make_plan(const discover::Machine& machine, const std::vector<Needs>& subjects,
               const PlanOptions& options) {
  return Planner(machine, options).run(subjects);
}

}  // namespace softcu::subject
