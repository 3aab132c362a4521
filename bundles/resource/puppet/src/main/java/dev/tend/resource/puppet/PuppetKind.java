package dev.tend.resource.puppet;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.kit.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The {@code puppet} kind: has Puppet itself check, change and refresh one resource. */
@Component
@Kind("puppet")
public final class PuppetKind implements Resource<PuppetSpec> {
  @Override
  public Finding check(PuppetSpec want, Context context) throws IOException, InterruptedException {
    return new PuppetCheck(want, context.use(want.setup()), context).find();
  }

  @Override
  public void watch(PuppetSpec want, Watches watches) throws IOException, InterruptedException {
    watches.use(want.setup()).repeating().enable();
    watches.every(Duration.ofSeconds(want.interval()));
    for (Path path : want.paths()) {
      watches.path(path);
    }
  }

  @Override
  public boolean namesDiffsAfterSecretFields() {
    return true;
  }

  @Override
  public List<Provider<?>> providers(PuppetSpec want) {
    return List.of(want.setup());
  }

  @Override
  public Uids uids(PuppetSpec want) {
    Uids uids = Uids.NONE;
    for (Path path : want.paths()) {
      uids = uids.touches(Uid.path(path));
    }
    try {
      return PurgeGuard.describe(want.parseResource(), uids);
    } catch (Failure refusedByValidate) {
      return uids;
    }
  }

  @Override
  public void validate(PuppetSpec want, Objections objections) {
    try {
      JsonObject resource = want.parseResource();
      if (resource.text("type").isEmpty() || resource.text("title").isEmpty()) {
        objections.reject("resource", "the resource needs a type and a title");
      }
    } catch (Failure e) {
      objections.reject("resource", "the resource cannot be read: " + e.message());
    }
    if (!want.settings().stream().allMatch(flag -> flag.matches("(?s)--\\w+=.*"))) {
      objections.reject("settings", "write each setting as --name=value");
    }
  }
}
