package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.resource.pkg.tool.PackageIndex;
import dev.tend.resource.pkg.tool.PackageTool;
import dev.tend.resource.pkg.tool.WantedState;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the exact versions for one transaction, and updates the index at most once for it. */
final class VersionResolver {
  private final PackageTool tool;
  private final Log log;
  private boolean updated;
  private String updateFailureDetail = "";

  /** Puppet never updates the index, so with {@code like_puppet} it counts as updated. */
  VersionResolver(PackageTool tool, PackageRequest first) {
    this.tool = tool;
    log = first.context().log();
    updated = first.fields().likePuppet();
  }

  /** Why the index must be updated before this package is installed or upgraded, if it must. */
  static Optional<String> staleness(PackageIndex index, PkgSpec want) throws IOException {
    if (want.likePuppet()) {
      return Optional.empty();
    } else if (index.isBehindSources()) {
      return Optional.of("older than the sources");
    }
    return want.state().goal() == WantedState.Goal.NEWEST && index.isOlderThan(want.maxAge())
        ? Optional.of("older than max_index_age")
        : Optional.empty();
  }

  void updateIfStale(List<PackageRequest> requests) throws IOException, InterruptedException {
    for (PackageRequest request : requests) {
      if (!updated && staleness(tool.index(), request.fields()).isPresent()) {
        var _ = updateOnce();
      }
    }
  }

  /** Returns false if the index has been updated already. */
  boolean updateOnce() throws IOException, InterruptedException {
    if (updated) {
      return false;
    }
    updated = true;
    log.info("updating the package index");
    try {
      tool.index().update(log);
    } catch (Failure failure) {
      // One broken source fails the update, but the other sources' packages can still be installed.
      log.warn("the index may be incomplete: " + failure.message());
      updateFailureDetail = failure.detail();
    }
    return true;
  }

  /** Gives each request an exact version, or else adds a failure for it. */
  Map<PackageRequest, WantedState> resolve(
      List<PackageRequest> requests, Map<PackageRequest, Failure> failures)
      throws IOException, InterruptedException {
    Map<String, PackageTool.Offer> offers = tool.offers(PackageTransaction.namesOf(requests));
    Map<PackageRequest, WantedState> versions = new HashMap<>();
    for (PackageRequest request : requests) {
      PackageTool.Offer offer = offers.getOrDefault(request.name(), PackageTool.Offer.NONE);
      Optional<String> version = offer.versionFor(request.state());
      if (version.isPresent()) {
        versions.put(request, WantedState.version(version.get()));
      } else if (updateOnce()) {
        return resolve(requests, failures);
      } else {
        failures.put(request, new Failure(whyUnavailable(request, offer), updateFailureDetail));
      }
    }
    return versions;
  }

  private String whyUnavailable(PackageRequest request, PackageTool.Offer offer)
      throws IOException, InterruptedException {
    String name = request.name();
    if (!offer.versions().isEmpty()) {
      return request.state().goal() == WantedState.Goal.VERSION
          ? "no source offers %s in version %s; choose one of: %s"
              .formatted(name, request.state(), String.join(", ", offer.versions()))
          : "no version of %1$s can be installed; see: apt-cache policy %1$s".formatted(name);
    }
    Set<String> providers = tool.providersOf(name);
    return providers.isEmpty()
        ? "no source offers a package named %s; correct the name, or add its source".formatted(name)
        : "%s is a virtual package; name one that provides it: %s"
            .formatted(name, String.join(", ", providers));
  }
}
