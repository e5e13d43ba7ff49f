"""TLS for the clients that take Python's own context, which librdkafka does not."""

import ssl

from partwise.schemas.errors import InputError


def tls_context(
    service: str, ca: str | None, certificate: str | None, key: str | None, password: str | None
) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca)
        if certificate:
            # Given no password at all, OpenSSL would ask for one on the terminal.
            context.load_cert_chain(certificate, key, password or "")
    except OSError as error:
        raise InputError(f"Cannot use the TLS certificates for {service}: {error}") from None
    return context
