"""`verify`: the checker, as a function of the package."""

from exactcd.checker.certificate import Verification, verify_file
from exactcd.core.errors import InputError
from exactcd.core.files import PathLike


def verify(certificate: PathLike) -> Verification:
    """Check a certificate file. The answer is true only if its claim has been proved.

    A faulty certificate is an answer, with `valid` false and a `reason`. Only a file that cannot be
    opened raises `InputError`.
    """
    try:
        return verify_file(certificate)
    except OSError as error:
        raise InputError(f"cannot read {certificate}: {error.strerror}") from None
