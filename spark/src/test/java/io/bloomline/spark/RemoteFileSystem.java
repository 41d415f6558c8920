package io.bloomline.spark;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** The local disk under the scheme {@code remote}, so that it is reached through Hadoop alone. */
public final class RemoteFileSystem extends RawLocalFileSystem {
    /** Renaming a file to this name fails. */
    static final String FORBIDDEN_NAME = "forbidden.bloom";

    public static String pathOf(java.nio.file.Path file) {
        return "remote:" + file;
    }

    /** The bytes that have been read through this scheme. */
    public static long bytesRead() {
        return getGlobalStorageStatistics().get("remote").getLong("bytesRead");
    }

    @Override
    public URI getUri() {
        return URI.create("remote:///");
    }

    @Override
    public String getScheme() {
        return "remote";
    }

    /** The inherited status can read permissions only under the scheme {@code file}. */
    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
        return FileSystem.getLocal(getConf())
                .getFileStatus(new Path(pathToFile(path).toURI()));
    }

    /** As on HDFS, a plain rename does not overwrite. */
    @Override
    public boolean rename(Path from, Path to) throws IOException {
        return !exists(to) && !to.getName().equals(FORBIDDEN_NAME) && super.rename(from, to);
    }
}
