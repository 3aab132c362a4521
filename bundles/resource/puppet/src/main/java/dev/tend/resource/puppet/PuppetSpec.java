package dev.tend.resource.puppet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Range;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The fields of {@link PuppetKind}. */
@Doc(
    "A resource that Puppet itself checks, changes and refreshes. The Puppet GAPI declares these"
        + " for whatever it cannot translate exactly.")
public record PuppetSpec(
    @Doc("The resource, in JSON as a catalog has it, without relationships.") String resource,
    @Doc("Its Sensitive parameters, each in JSON. Their diffs are redacted.")
        Map<String, String> sensitive,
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

  /** The resource with its Sensitive parameters. */
  JsonObject parseResource() throws Failure {
    JsonObject parsed = JsonObject.parse(resource.getBytes(UTF_8));
    Map<String, Object> parameters = new LinkedHashMap<>(parsed.object("parameters").entries());
    for (Map.Entry<String, String> parameter : sensitive.entrySet()) {
      String member =
          "{%s:%s}".formatted(JsonWriter.toText(parameter.getKey()), parameter.getValue());
      parameters.putAll(JsonObject.parse(member.getBytes(UTF_8)).entries());
    }
    return sensitive.isEmpty() ? parsed : parsed.with("parameters", new JsonObject(parameters));
  }
}
