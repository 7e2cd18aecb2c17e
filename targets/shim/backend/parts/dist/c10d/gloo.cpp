#include "backends.h"

#ifdef USE_C10D_GLOO

#include "../../../../system/process.h"

#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>

#include <sstream>

namespace atb::dist {
namespace {

using Gloo = c10d::ProcessGroupGloo;

// Gloo's default is the address of the host's name, even where the job is all on loopback.
void choose_devices(const Settings &settings, const std::string &address, Gloo::Options &options) {
  std::istringstream names(settings.network_interface);
  try {
    for (std::string name; std::getline(names, name, ',');)
      options.devices.push_back(Gloo::createDeviceForInterface(name));
    if (options.devices.empty())
      options.devices.push_back(address.empty() ? Gloo::createDefaultDevice()
                                                : Gloo::createDeviceForHostname(address));
  } catch (const std::exception &) {
    std::string place = settings.network_interface.empty()
                            ? "the address " + address
                            : "the network interface " + settings.network_interface;
    fail(ATB_KIND_RUNTIME, "gloo cannot listen on " + place + " (" + current_message() + ")");
  }
}

} // namespace

bool has_gloo() {
  return true;
}

Backend new_gloo(const Settings &settings, const Meeting &meeting) {
  c10::intrusive_ptr<Gloo::Options> options = Gloo::Options::create(settings.timeout);
  // A device's thread spins while another holds its connection's lock. If it preempts that other as
  // it wakes, it spins for a whole time slice, and a small collective takes five times as long.
  system::without_preemption([&] { choose_devices(settings, meeting.address, *options); });
  options->threads = 2 * static_cast<int>(options->devices.size());
  try {
    auto gloo =
        c10::make_intrusive<Gloo>(meeting.backends, settings.rank, settings.world_size, options);
    return {gloo.get(), [owner = gloo](c10d::Backend *) mutable { owner.reset(); }};
  } catch (const std::exception &) {
    std::string refusal = refusal_of(meeting); // which Gloo has wrapped in words of its own
    fail(ATB_KIND_RUNTIME,
         !refusal.empty() ? refusal
                          : c10::str("rank ", settings.rank,
                                     " could not connect to the others. One has ended, cannot be "
                                     "reached at its address, or is on another release of libtorch "
                                     "than this (" TORCH_VERSION "): ",
                                     current_message()));
  }
}

} // namespace atb::dist

#else

namespace atb::dist {

bool has_gloo() {
  return false;
}

Backend new_gloo(const Settings &, const Meeting &) {
  fail(ATB_KIND_MISSING_BACKEND, "this libtorch was built without gloo");
}

} // namespace atb::dist

#endif
