package dev.tend.resource.virt;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.kit.PollingWatch;
import dev.tend.kit.PropertyHistory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;

/** The {@code virt} kind: a virtual machine or container of libvirt. */
@Component
@Kind("virt")
public final class VirtKind implements Resource<VirtSpec> {
  private static final Pattern MAC = Pattern.compile("|\\p{XDigit}{2}(:\\p{XDigit}{2}){5}");

  /** libvirt sends no event for some edits, such as those of virsh setvcpus. */
  private static final Duration POLL = Duration.ofSeconds(30);

  @Override
  public void validate(VirtSpec want, Objections objections) {
    if (want.domain().isEmpty() || want.domain().contains("/")) {
      objections.reject("domain", "the name of a domain cannot be empty or hold a slash");
    }
    if (want.cpus() > want.mostCpus() && (want.plugsCpus() || want.maxcpus().isPresent())) {
      objections.reject("cpus", "cpus cannot exceed maxcpus, which is " + want.mostCpus());
    }
    requirePlain(objections, "domain", want.domain());
    requirePlain(objections, "uri", want.uri());
    requirePlain(objections, "osinit", want.osinit());
    want.disk().forEach(it -> requirePlain(objections, "disk", it.source().path() + it.type()));
    want.cdrom().forEach(it -> requirePlain(objections, "cdrom", it.source().path() + it.type()));
    want.filesystem()
        .forEach(it -> requirePlain(objections, "filesystem", it.source().path() + it.target()));
    for (VirtSpec.Network network : want.network()) {
      requirePlain(objections, "network", network.name());
      if (!MAC.matcher(network.mac()).matches()) {
        objections.reject("network", "a mac must look like 52:54:00:12:34:56");
      }
    }
  }

  /** XML cannot hold most control characters, and libvirt does not give the others back. */
  private static void requirePlain(Objections objections, String field, String text) {
    if (text.chars().anyMatch(Character::isISOControl)) {
      objections.reject(field, field + " cannot hold a line break or other control character");
    }
  }

  @Override
  public Finding check(VirtSpec want, Context context) throws IOException, InterruptedException {
    DomainClient domain = new DomainClient(context.use(want.endpoint()), want.domain());
    Optional<Finding> unreachable = unreachable(domain);
    return unreachable.isPresent()
        ? unreachable.get()
        : new DomainCheck(domain, want, context).compare(domain.find());
  }

  @Override
  public Finding undo(VirtSpec want, Past past, Context context)
      throws IOException, InterruptedException {
    DomainClient domain = new DomainClient(context.use(want.endpoint()), want.domain());
    Optional<Finding> unreachable = unreachable(domain);
    DomainChangeBuilder builder = new DomainChangeBuilder(domain, want, context.log());
    return unreachable.isPresent()
        ? unreachable.get()
        : new DomainUndo(domain, want, new PropertyHistory(past), builder).find();
  }

  /** An earlier change, which noop has skipped, may be about to install or start libvirt. */
  private static Optional<Finding> unreachable(DomainClient domain) throws InterruptedException {
    try {
      var _ = domain.session().connection();
      return Optional.empty();
    } catch (Failure failure) {
      return Optional.of(Finding.unknown(failure.message()));
    }
  }

  @Override
  public List<Provider<?>> providers(VirtSpec want) {
    return List.of(want.endpoint());
  }

  @Override
  public void watch(VirtSpec want, Watches watches) throws Failure, InterruptedException {
    LibvirtSession session = watches.use(want.endpoint());
    watches.add(session.watch(want.domain(), watches.signal()));
    DomainClient domain = new DomainClient(session, want.domain());
    PollingWatch.add(watches, POLL, () -> definitionsOf(domain));
  }

  private static List<String> definitionsOf(DomainClient domain)
      throws Failure, InterruptedException {
    return domain.find().stream()
        .flatMap(guest -> Stream.concat(Stream.of(guest.stored()), guest.live().stream()))
        .map(DomainDefinition::xml)
        .toList();
  }

  @Override
  public Uids uids(VirtSpec want) {
    Uids uids = Uids.NONE.owns(new Uid("virt", want.domain() + "@" + want.uri()));
    for (Path source : want.sources()) {
      uids = uids.needs(Uid.path(source));
    }
    return want.isAbsent() ? uids.absent() : uids;
  }

  @Override
  public boolean namesDiffsAfterSecretFields() {
    return true;
  }
}
