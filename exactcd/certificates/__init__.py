"""Writing certificates, and handing them to the checker. docs/certificates.md specifies the format."""
