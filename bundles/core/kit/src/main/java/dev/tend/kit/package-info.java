/** What any plugin may use besides the API. It depends on the API alone. */
@Export
@Version("1.0.0")
@NullMarked
package dev.tend.kit;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
