package io.bloomline.spark.internal;

import io.bloomline.offheap.FilterFormatException;
import io.bloomline.offheap.file.AtomicFile;
import io.bloomline.offheap.file.FilterFile;
import io.bloomline.offheap.file.FormatDescriptor;
import io.bloomline.offheap.file.Header;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.security.PrivilegedExceptionAction;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.sql.SparkSession;

/**
 * A filter's file on a Hadoop file system. A local file goes through the library instead, which respects the locks of
 * writers: Hadoop would replace a mapped file, and by merely closing one would drop this process's locks on it.
 */
public final class FilterPath {
    private final FileSystem fileSystem;
    private final Path path;

    FilterPath(Configuration configuration, Path path) throws IOException {
        fileSystem = path.getFileSystem(configuration);
        this.path = fileSystem.makeQualified(path);
    }

    /** Resolves a path on the driver. */
    public static FilterPath of(SparkSession spark, String path) throws IOException {
        JvmFlag.requireOnDriver();
        return new FilterPath(spark.sessionState().newHadoopConf(), new Path(path));
    }

    Path qualified() {
        return path;
    }

    private boolean isLocal() {
        return "file".equals(path.toUri().getScheme());
    }

    private java.nio.file.Path local() {
        return new File(path.toUri().getPath()).toPath();
    }

    /** Creates or replaces the file, and its directories. Its name never stands for part of a file. */
    public void replace(AtomicFile.Content content) throws IOException {
        if (isLocal() ? Files.isDirectory(local()) : isRemoteDirectory()) {
            throw new IOException("cannot write " + path + ": it is a directory");
        }
        if (isLocal()) {
            replaceLocal(content);
        } else {
            replaceRemote(content);
        }
    }

    private void replaceLocal(AtomicFile.Content content) throws IOException {
        fileSystem.mkdirs(path.getParent());
        // The library writes on a thread of its own, and from JDK 24 a new thread does not inherit Hadoop's user.
        UserGroupInformation caller = UserGroupInformation.getCurrentUser();
        AtomicFile.replace(local(), out -> {
            try {
                caller.doAs((PrivilegedExceptionAction<?>) () -> {
                    content.writeTo(out);
                    return out;
                });
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
        });
        // Hadoop keeps such a checksum beside a file that it wrote, and would call the new file damaged.
        Files.deleteIfExists(local().resolveSibling("." + path.getName() + ".crc"));
    }

    private boolean isRemoteDirectory() throws IOException {
        return fileSystem.exists(path) && fileSystem.getFileStatus(path).isDirectory();
    }

    private void replaceRemote(AtomicFile.Content content) throws IOException {
        Path temporary = new Path(path.getParent(), ".bloomline-" + UUID.randomUUID() + ".tmp");
        try (OutputStream out = fileSystem.create(temporary, false)) {
            content.writeTo(out);
        } catch (IOException | RuntimeException e) {
            try {
                fileSystem.delete(temporary, false);
            } catch (IOException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
        try {
            // One step on HDFS. Most other systems delete the old file first, so after a failure the new one is kept.
            FileUtil.rename(fileSystem, temporary, path, Options.Rename.OVERWRITE);
        } catch (IOException e) {
            throw new IOException("cannot name the filter " + path + ", so it is left whole at " + temporary, e);
        }
    }

    /** Reads the whole file, by its local path if it has one. */
    public <T> T read(Reader<java.nio.file.Path, T> ofLocal, Reader<InputStream, T> ofStream) throws IOException {
        if (isLocal()) {
            return ofLocal.read(local());
        }
        // This checks the file's length, which a stream's reader cannot see.
        version();
        try (InputStream in = fileSystem.open(path)) {
            return ofStream.read(in);
        } catch (FilterFormatException e) {
            throw unreadable(e);
        }
    }

    /** Reads the file's two ends, and checks its header and length. */
    Version version() throws IOException {
        FileStatus status = fileSystem.getFileStatus(path);
        if (status.isDirectory()) {
            throw unreadable("it is a directory");
        }
        if (isLocal()) {
            return new Version(FilterFile.headerOf(local()), FilterFile.sealOf(local()), status.getModificationTime());
        }
        try (FSDataInputStream in = fileSystem.open(path, FormatDescriptor.HEADER_BYTES)) {
            Header header = FormatDescriptor.decodeHeader(in.readNBytes(FormatDescriptor.HEADER_BYTES));
            if (status.getLen() != header.fileBytes()) {
                throw new FilterFormatException(
                        "it has " + status.getLen() + " bytes where its header says " + header.fileBytes());
            }
            in.seek(header.fileBytes() - FormatDescriptor.SEAL_BYTES);
            return new Version(header, Long.reverseBytes(in.readLong()), status.getModificationTime());
        } catch (FilterFormatException e) {
            throw unreadable(e);
        }
    }

    private FilterFormatException unreadable(FilterFormatException problem) {
        return unreadable(String.valueOf(problem.getMessage()).replaceFirst("^cannot read the stream: ", ""));
    }

    FilterFormatException unreadable(String reason) {
        return new FilterFormatException("cannot read " + path + ": " + reason);
    }

    /** Enough of a file to tell that it has changed. The seal holds the checksum of its bits. */
    record Version(Header header, long seal, long modified) {
        boolean isSealed() {
            return seal == FormatDescriptor.sealOf((int) seal);
        }
    }

    /** One of the library's ways to read a filter. */
    public interface Reader<S, T> {
        T read(S source) throws IOException;
    }
}
