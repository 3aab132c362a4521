package dev.tend.host.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/** The service that issues credentials. The feature {@code etcd} offers it. */
@ProviderType
public interface CredentialIssuer {
  /**
   * Issues credentials from the CA in the folder, and makes that first if there is none.
   *
   * @param hosts each is {@code NAME} or {@code NAME=ADDRESS,ADDRESS}
   * @return the folder for {@code --credentials} of each host, by its name
   */
  Map<String, Path> issue(Path folder, List<String> hosts) throws IOException, InterruptedException;
}
