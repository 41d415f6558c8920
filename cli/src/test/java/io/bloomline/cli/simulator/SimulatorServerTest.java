package io.bloomline.cli.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.google.gson.Gson;
import java.io.IOException;
import java.net.Socket;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Speaks HTTP over a plain socket, since the JDK's clients will not send a Host of the caller's choice. */
class SimulatorServerTest {
    private static final String OWN_HOST = "Host: localhost\r\n";
    private static final String JSON = "Content-Type: application/json\r\n";
    private static final String ADD_APPLE = request("'action':'add','key':'apple'");

    private static SimulatorServer server;

    private record Response(int status, String head, String body) {
        Api.Reply reply() {
            assertThat(status).as(body).isEqualTo(200);
            return new Gson().fromJson(body, Api.Reply.class);
        }
    }

    @BeforeAll
    static void start() throws IOException {
        server = SimulatorServer.start(0);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void listensOnLoopbackOnly() {
        assertThat(server.address().getAddress().isLoopbackAddress()).isTrue();
    }

    @Test
    void aPortInUseIsNamed() {
        int port = server.address().getPort();

        assertThatIOException()
                .isThrownBy(() -> SimulatorServer.start(port))
                .withMessageContainingAll("port " + port, "--port");
    }

    @Test
    void thePageIsOneDocumentThatMayLoadNothingElse() throws IOException {
        Response page = send("GET /", OWN_HOST, "");

        assertThat(page.status()).isEqualTo(200);
        assertThat(page.head()).contains("text/html", "default-src 'none'", "frame-ancestors 'none'");
        assertThat(page.body()).contains("function drawBits", "--accent").doesNotContain(" src=", "innerHTML");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "Host: foreign.test\r\n",
                "Host: localhost.foreign.test\r\n",
                "Host: 127.0.0.1.foreign.test:80\r\n",
                OWN_HOST + "Host: foreign.test\r\n",
                OWN_HOST + "Origin: http://foreign.test\r\n",
                OWN_HOST + "Origin: null\r\n",
                "Host: localhost:8080\r\nOrigin: http://localhost:8081\r\n"
            })
    void aForeignHostOrOriginIsRefused(String headers) throws IOException {
        assertThat(send("GET /", headers, "").status()).isEqualTo(403);
        assertThat(send("POST /api", headers + JSON, ADD_APPLE).status()).isEqualTo(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"127.0.0.1:8080", "localhost:9000", "LOCALHOST", "[::1]:9000"})
    void itsOwnPageIsServedThroughAnyLocalPort(String host) throws IOException {
        String headers = "Host: " + host + "\r\nOrigin: http://" + host + "\r\n" + JSON;

        assertThat(send("POST /api", headers, ADD_APPLE).reply().state().keys()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"HEAD /, 200", "POST /, 405", "GET /api, 405", "POST /api, 415", "GET /page.html, 404"})
    void servesNothingButThePageAndItsCalls(String request, int status) throws IOException {
        assertThat(send(request, OWN_HOST, "").status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'choice':{'layout':'CLASSIC','bits':'2000000000'}        | bits from 8 to 98,304
            'choice':{'layout':'CLASSIC','bits':'512','hashes':33}   | hashes must be from 1 to 32
            'choice':{'layout':'CLASSIC','bits':'512','hashes':1e30} | not the JSON expected
            'choice':{'layout':'LINE','bits':'1024','hashes':6}      | linesPerKey must be from 1 to 4
            'choice':{'layout':'ROUND','bits':'512'}                 | a known layout is missing
            'additions':[null]                                       | an addition is missing
            'additions':[{'poured':100000},{'key':'apple'}]          | at most 100,000 keys
            'action':'pour','count':2147483647                       | count must be from 1 to 100000
            'action':'pour','count':-1                               | count must be from 1 to 100000
            'action':'add'                                           | key is missing
            'action':'add','key':'  '                                | type a key first
            'action':'add','key':'\\ud800'                           | surrogate
            'action':'remove'                                        | action must be
            'action'                                                 | not the JSON expected
            """)
    void aBadRequestNamesItsCause(String fields, String cause) throws IOException {
        Response response = call(request(fields));

        assertThat(response.status()).isEqualTo(400);
        assertThat(response.body()).contains(cause);
    }

    @Test
    void keysAndRequestsAreBounded() throws IOException {
        String longest = "\\ud83c\\udf38".repeat(Simulation.MAX_KEY_LENGTH);

        assertThat(add(longest).reply().answer().key()).isEqualTo("🌸".repeat(Simulation.MAX_KEY_LENGTH));
        assertThat(add(longest + "x").body()).contains("length must be from 1 to 200");
        assertThat(add("x".repeat(4 * SimulatorServer.MAX_REQUEST_BYTES)).status())
                .isEqualTo(413);
        assertThat(call("").body()).contains("empty");
    }

    @Test
    void aCallSeesOnlyTheKeysThatItBrings() throws IOException {
        call(ADD_APPLE);

        assertThat(call(request("'action':'replay'")).reply().state().keys()).isZero();
        assertThat(call(request("'additions':[{'key':'pear'},{'poured':5}]"))
                        .reply()
                        .state()
                        .keys())
                .isEqualTo(6);
    }

    /** A sound request, but for the fields given. Of two fields with one name, the later counts. */
    private static String request(String fields) {
        return "{'action':'replay','additions':[],'choice':{'layout':'LINE','bits':'2048','hashes':6,'linesPerKey':1},"
                + fields + "}";
    }

    private static Response add(String key) throws IOException {
        return call(ADD_APPLE.replace("apple", key));
    }

    private static Response call(String json) throws IOException {
        return send("POST /api", OWN_HOST + JSON, json);
    }

    /** The body is ASCII, with ' for each double quote. */
    private static Response send(String request, String headers, String body) throws IOException {
        try (Socket socket =
                new Socket(server.address().getAddress(), server.address().getPort())) {
            String message = request + " HTTP/1.1\r\n" + headers + "Connection: close\r\nContent-Length: "
                    + body.length() + "\r\n\r\n" + body.replace('\'', '"');
            socket.getOutputStream().write(message.getBytes(UTF_8));
            String[] parts = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
            return new Response(Integer.parseInt(parts[0].split(" ")[1]), parts[0], parts[1]);
        }
    }
}
