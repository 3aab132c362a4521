package dev.tend.itests.host;

import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A folder of tiny packages that is one of a test host's apt sources.
 *
 * {@snippet :
 * new DebRepository(HOST::shell, "tiny").publish(Deb.of("hello", "1.0")).updateIndex();
 * }
 */
public final class DebRepository {
  /** Runs a command on a test host: {@code HOST::shell}, or {@code Contracts::shell} inside one. */
  @FunctionalInterface
  public interface HostShell {
    String run(String command) throws IOException;
  }

  private final HostShell shell;
  private final String name;

  /** Makes it in {@code /srv/NAME} at the first {@link #publish}. */
  public DebRepository(HostShell shell, String name) {
    this.shell = shell;
    this.name = name;
  }

  /** Offers these too. apt knows of them only once its index is updated. */
  public DebRepository publish(DebPackage... debs) throws IOException {
    return change(Stream.of(debs).map(DebPackage::recipe).collect(Collectors.joining()));
  }

  public DebRepository withdraw(DebPackage deb) throws IOException {
    return change("rm '%1$s' '%1$s.entry'".formatted(deb.fileName()));
  }

  public void updateIndex() throws IOException {
    var _ = shell.run("apt-get -q update");
  }

  /** With {@code copy:}, unlike {@code file:}, apt's index goes stale as it does with a server. */
  private DebRepository change(String commands) throws IOException {
    var _ =
        shell.run(
            """
            test -e /etc/tend-test-host
            mkdir -p /srv/%1$s
            cd /srv/%1$s
            %2$s
            cat /dev/null $(find . -name '*.entry') >Packages.new
            # apt goes by the time, in whole seconds.
            touch -d @$(($(stat -c %%Y Packages 2>/dev/null || echo 1000000000) + 1)) Packages.new
            mv Packages.new Packages
            list=/etc/apt/sources.list.d/%1$s.list
            test -e $list || echo 'deb [trusted=yes] copy:/srv/%1$s ./' >$list
            """
                .formatted(name, commands));
    return this;
  }
}
