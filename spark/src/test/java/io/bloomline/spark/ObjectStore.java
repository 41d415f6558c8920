package io.bloomline.spark;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.fs.Abortable;
import org.apache.hadoop.fs.CommonPathCapabilities;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk under the scheme {@code store}. As on S3, an upload appears when it is closed, unless aborted. */
public final class ObjectStore extends RawLocalFileSystem {
    @Override
    public URI getUri() {
        return URI.create("store:///");
    }

    @Override
    public boolean hasPathCapability(Path path, String capability) {
        return capability.equals(CommonPathCapabilities.ABORTABLE_STREAM);
    }

    @Override
    public FSDataOutputStream create(Path path, boolean overwrite) {
        return new FSDataOutputStream(new Upload(pathToFile(path).toPath()), null);
    }

    @Override
    public boolean rename(Path from, Path to) {
        throw new AssertionError("a rename would leave the name without a file for a time");
    }

    private static final class Upload extends ByteArrayOutputStream implements Abortable {
        private final java.nio.file.Path target;
        private boolean aborted;

        Upload(java.nio.file.Path target) {
            this.target = target;
        }

        @Override
        public AbortableResult abort() {
            aborted = true;
            return null;
        }

        @Override
        public void close() throws IOException {
            if (!aborted) {
                Files.createDirectories(target.getParent());
                Files.write(target, toByteArray());
            }
        }
    }
}
