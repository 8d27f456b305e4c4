import { useEffect, useMemo, useState, type SyntheticEvent } from "react";
import { RindClient } from "rind/client";
import { ThemeToggle } from "rind/components";
import { ClientContext } from "./api.js";
import { Live } from "./live.js";
import { Shell } from "./shell.js";

const tokenKey = "rind-token";

/** Moves a token out of the address, where it would be bookmarked and shared. */
function takeToken(): string | null {
  const params = new URLSearchParams(location.hash.slice(1));
  const given = params.get("token");
  if (given !== null) {
    localStorage.setItem(tokenKey, given);
    params.delete("token");
    history.replaceState(null, "", `#${params.toString()}`);
  }
  return localStorage.getItem(tokenKey);
}

export function App() {
  const [token, setToken] = useState(takeToken);
  const [refused, setRefused] = useState<string | null>(null);
  useEffect(() => {
    const take = () => setToken(takeToken());
    addEventListener("hashchange", take);
    addEventListener("storage", take);
    return () => {
      removeEventListener("hashchange", take);
      removeEventListener("storage", take);
    };
  }, []);
  const client = useMemo(() => {
    const watch: typeof fetch = async (...request) => {
      const response = await fetch(...request);
      if (response.status === 401) setRefused(token);
      return response;
    };
    return new RindClient({ token: token ?? "", fetch: watch });
  }, [token]);

  if (!token || token === refused) {
    const signIn = (given: string) => {
      localStorage.setItem(tokenKey, given);
      setToken(given);
      setRefused(null);
    };
    return <SignIn refused={refused !== null} onToken={signIn} />;
  }
  return (
    <ClientContext value={client}>
      <Live><Shell /></Live>
    </ClientContext>
  );
}

function SignIn({ refused, onToken }: { refused: boolean; onToken: (token: string) => void }) {
  const [typed, setTyped] = useState("");
  const submit = (event: SyntheticEvent) => {
    event.preventDefault();
    onToken(typed.trim().replace(/^http.*[#&]token=/, ""));
  };
  return (
    <main className="sign-in">
      <form className="rind-card" onSubmit={submit}>
        <img src="icon.svg" alt="" width={48} height={48} />
        <h1>Sign in to rind</h1>
        <p className="rind-muted">
          Open the link that <code>rind serve</code> printed, or enter its token.
        </p>
        {refused && <p className="rind-fault" role="alert">That token was refused. A restarted server has a new one.</p>}
        <input className="rind-input" type="password" aria-label="Token" placeholder="Token" autoFocus required pattern="[ -~]+"
          value={typed} onChange={(event) => setTyped(event.target.value)} />
        <button className="rind-button" data-variant="primary">Continue</button>
      </form>
      <ThemeToggle />
    </main>
  );
}
