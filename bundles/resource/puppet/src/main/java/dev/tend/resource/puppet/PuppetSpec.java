package dev.tend.resource.puppet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Range;
import dev.tend.kit.json.JsonObject;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The fields of {@link PuppetKind}. */
@Doc(
    "A resource that Puppet itself checks, changes and refreshes. The Puppet GAPI declares these"
        + " for whatever it cannot translate exactly.")
public record PuppetSpec(
    @Doc("The resource, in JSON as a catalog has it, without relationships.") String resource,
    @Doc("The other resources that it may look at, as JSON under the key resources.") @Default("{}")
        String catalog,
    @Doc("Flags for Puppet, each written --name=value.") List<String> settings,
    @Doc("Works as the agent does, in this environment of its server.")
        Optional<String> environment,
    @Doc("Files that it manages. They are watched, and no purge removes them.") List<Path> paths,
    @Doc("Files and folders that it copies. A change waits while one is being written.")
        List<Path> sources,
    @Doc("Seconds between checks.") @Default("30") @Range(min = 1) int interval,
    @Doc("Seconds until a change is repeated that leaves the resource as different as before.")
        @Default("1800")
        @Range(min = 1)
        int rerunAfter) {

  ApplierSession.Setup setup() {
    return new ApplierSession.Setup(settings, environment);
  }

  JsonObject parseResource() throws Failure {
    return JsonObject.parse(resource.getBytes(UTF_8));
  }
}
