package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The index as one transaction uses it. It is updated once at most. */
final class Index {
  private final PackageTool tool;
  private final Log log;
  private boolean updated;
  private String troubleWithUpdate = "";

  Index(PackageTool tool, Log log) {
    this.tool = tool;
    this.log = log;
  }

  /** One broken source fails an update, but must not keep the others' packages away. */
  private void update() throws IOException, InterruptedException {
    updated = true;
    log.info("updating the package index");
    try {
      tool.updateIndex(log);
    } catch (Failure failure) {
      log.warn("the index may be incomplete: " + failure.message());
      troubleWithUpdate = failure.detail();
    }
  }

  void followSources() throws IOException, InterruptedException {
    if (tool.isIndexBehind()) {
      update();
    }
  }

  /** Gives false if it has been updated already. */
  boolean updateOnce() throws IOException, InterruptedException {
    if (updated) {
      return false;
    }
    update();
    return true;
  }

  /** Gives each request an exact version, or else adds a failure for it. */
  Map<Request, State> resolve(List<Request> requests, Map<Request, Failure> failures)
      throws IOException, InterruptedException {
    Map<String, PackageTool.Offer> offers = tool.offers(Transaction.namesOf(requests));
    Map<Request, State> versions = new HashMap<>();
    List<Request> unknown = new ArrayList<>();
    for (Request request : requests) {
      Optional.ofNullable(offers.get(request.name()))
          .flatMap(offer -> choose(request.state(), offer))
          .ifPresentOrElse(
              version -> versions.put(request, State.version(version)), () -> unknown.add(request));
    }
    if (!unknown.isEmpty() && updateOnce()) {
      return resolve(requests, failures);
    }
    for (Request request : unknown) {
      failures.put(
          request, new Failure(whyNot(request, offers.get(request.name())), troubleWithUpdate));
    }
    return versions;
  }

  private static Optional<String> choose(State state, PackageTool.Offer offer) {
    return state.goal() == State.Goal.VERSION
        ? Optional.of(state.text()).filter(offer.versions()::contains)
        : offer.candidate();
  }

  private String whyNot(Request request, PackageTool.@Nullable Offer offer)
      throws IOException, InterruptedException {
    String name = request.name();
    if (offer != null && !offer.versions().isEmpty()) {
      return request.state().goal() == State.Goal.VERSION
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
